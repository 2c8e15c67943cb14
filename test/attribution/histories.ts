/** Generates a history in which the author of every line is known, and compares `blame` with it. */
import { generator } from "../../build/bench/data.ts";
import { Workshop } from "./workshop.ts";

const COMMON = [["return null;"], ["count++;"], ["if (!ok) {", "  return fail(error);", "}"], ["await flush();"]];

const indentOf = (line) => line.text.search(/\S/);
const squeezed = (line) => line?.text.replace(/\s/g, "");

class History {
  /** By path, lines of `{ text, by }`. `by` is a prompt, null for a person, or `either` (see `#splice`). */
  files = new Map();
  steps = [];
  #serial = 0;
  #indent = "  ";
  #ending = "\n";
  #commits = [];

  constructor(seed, mode) {
    this.random = generator(Math.imul(seed, 0x9e3779b1) >>> 0);
    this.live = mode === "live";
    for (const path of ["a.js", "lib/b.js"]) {
      this.files.set(
        path,
        [...this.#function(), "", ...this.#function()].map((text) => ({ text, by: null })),
      );
    }
    const files = Object.fromEntries([...this.files.keys()].map((path) => [path, this.#text(path)]));
    this.shop = new Workshop({ files, origin: this.live ? "hook" : "import" });
    this.base = this.shop.head();
  }

  #pick(list) {
    return list[this.random.below(list.length)];
  }

  #statement() {
    if (this.random.below(4) === 0) return this.#pick(COMMON);
    return [`const ${this.random.name()} = ${this.random.name()}(${++this.#serial}, 'x');`];
  }

  #function() {
    const body = Array.from({ length: 1 + this.random.below(4) }, () => this.#statement()).flat();
    return [`function ${this.random.name()}_${++this.#serial}() {`, ...body.map((line) => `  ${line}`), "}"];
  }

  #render(lines) {
    return lines
      .map(({ text }) => text.replace(/^( {2})+/, (run) => this.#indent.repeat(run.length / 2)) + this.#ending)
      .join("");
  }

  #text(path) {
    return this.#render(this.files.get(path));
  }

  #save(path) {
    this.shop.repo.write({ [path]: this.#text(path) });
  }

  /** One change to a file, as where it is, how many lines go, and what comes. */
  #change(lines) {
    const indexes = (test) => [...lines.keys()].filter((index) => test(lines[index]));
    const heads = indexes((line) => line.text.startsWith("function"));
    const head = this.#pick(heads);
    const end = lines.findIndex((line, index) => index > head && line.text === "}");
    const inner = this.#pick(
      indexes((line) => line.text.startsWith("function") || (indentOf(line) === 2 && !line.text.endsWith("{"))),
    );
    const statement = this.#pick(indexes((line) => /^ {2}const/.test(line.text)));
    const kind = this.random.below(10);
    if (kind < 2) return { at: end + 1, count: 0, texts: ["", ...this.#function()] };
    if (kind < 3) return { at: head, count: 0, texts: [...this.#function(), ""] };
    if (kind < 4) return { at: head, count: end + 1 - head, texts: this.#function() };
    if (kind < 5 && heads.length > 2 && head > 0) return { at: head - 1, count: end + 2 - head, texts: [] };
    if (kind < 7 && statement !== undefined) {
      const word = [lines[statement].text.match(/\(\d+,/)[0], `(${++this.#serial},`];
      return { at: statement, count: 1, texts: [lines[statement].text.replace(...word)], word };
    }
    return { at: inner + 1, count: 0, texts: [...this.#statement(), ...this.#statement()].map((line) => `  ${line}`) };
  }

  /**
   * Applies a change. Where two readings of it give the very same file, the lines that they disagree on are `either`:
   * a block put in or taken out beside a line like its own first or last, or a line typed again just where it was.
   * A function's `}` is never one of them: it belongs to whoever wrote the function.
   */
  #splice(lines, { at, count, texts }, by) {
    const added = texts.map((text) => ({ text, by }));
    const removed = lines.splice(at, count, ...added);
    const blur = (one, other) => {
      if (one.by !== other.by && one.text !== "}") one.by = other.by = "either";
    };
    for (const line of added) for (const old of removed) if (squeezed(line) === squeezed(old)) blur(line, old);
    // To an edit tool the `}` of a function that it replaces is an unchanged line.
    if (by && removed.length > 1 && added.length > 0) added.at(-1).by = "either";
    for (const block of [added, removed]) {
      for (let step = 1; step <= block.length && squeezed(block.at(-step)) === squeezed(lines[at - step]); step++) {
        blur(block.at(-step), lines[at - step]);
      }
      const next = at + added.length;
      for (let step = 0; step < block.length && squeezed(block[step]) === squeezed(lines[next + step]); step++) {
        blur(block[step], lines[next + step]);
      }
    }
    return removed;
  }

  humanEdit() {
    const path = this.#pick([...this.files.keys()]);
    const lines = this.files.get(path);
    this.#splice(lines, this.#change(lines), null);
    this.#save(path);
    this.shop.wait();
  }

  #prompt() {
    const by = `prompt ${++this.#serial}`;
    this.shop.prompt(by, `session-${this.random.below(3)}`);
    return by;
  }

  assistantEdit() {
    const path = this.#pick([...this.files.keys()]);
    const lines = this.files.get(path);
    const change = this.#change(lines);
    const removed = this.#splice(lines, change, this.#prompt());
    const tool = this.#pick(["known", "known", "fragment", "shell"]);
    if (tool !== "fragment")
      return this.shop.write(path, this.#text(path), { evidence: tool === "shell" ? "inferred" : "exact" });
    this.#save(path);
    // A tool that replaces text needs a line that is unique to find its place by.
    const start = lines.findLastIndex((line, index) => index < change.at && /\d/.test(line.text));
    const above = lines.slice(Math.max(start, 0), change.at);
    const below = start < 0 ? lines.slice(change.at + change.texts.length).slice(0, 1) : [];
    const sides = [removed, change.texts.map((text) => ({ text }))].map((own) =>
      this.#render([...above, ...own, ...below]).trimEnd(),
    );
    const [before, after] = change.word ?? sides;
    return this.shop.record({ type: "replace", path, before, after });
  }

  assistantFile() {
    const by = this.#prompt();
    const path = `new${this.#serial}.js`;
    this.files.set(
      path,
      [...this.#function(), "", ...this.#function()].map((text) => ({ text, by })),
    );
    this.shop.write(path, this.#text(path), { withoutOldText: this.random.below(2) === 0 });
  }

  format() {
    if (this.random.below(2)) this.#indent = this.#pick(["\t", "    ", "  "]);
    else this.#ending = this.#ending === "\n" ? "\r\n" : "\n";
    for (const path of this.files.keys()) this.#save(path);
  }

  async #announce(subject) {
    if (this.live) await this.shop.announce(subject);
  }

  async commit() {
    this.#commits.push(this.shop.commitUnseen(`Step ${this.steps.length}`));
    await this.#announce({ commit: this.#commits.at(-1) });
  }

  async stagePart() {
    this.shop.git("add", "-A");
    this.assistantEdit();
    this.humanEdit();
    this.shop.git("commit", "-q", "--allow-empty", "-m", "Part");
    this.#commits.push(this.shop.head());
    await this.#announce({ commit: this.#commits.at(-1) });
  }

  async amend() {
    if (this.#commits.length === 0) return;
    const [old, commit] = [this.#commits.pop(), this.shop.commitUnseen("Amended", "--amend")];
    this.#commits.push(commit);
    await this.#announce({ commit });
    await this.#announce({ rewrites: [[old, commit]] });
  }

  async softReset() {
    this.#commits.splice(-2);
    this.shop.git("reset", "-q", "--soft", this.#commits.at(-1) ?? this.base);
    await this.commit();
  }

  stash() {
    this.shop.repo.write({ "scratch.txt": `${++this.#serial}\n` });
    this.shop.git("stash", "-qu");
    this.shop.wait(3 * 86_400_000).git("stash", "pop", "-q");
  }

  async move() {
    await this.commit();
    const [from, to] = [this.#pick([...this.files.keys()]), `moved${++this.#serial}.js`];
    this.assistantEdit();
    this.shop.git("mv", from, to);
    this.files.set(to, this.files.get(from)).delete(from);
    await this.commit();
  }

  /** Puts the commits so far on top of someone else's, by one of four routes. */
  async #replay(route) {
    await this.commit();
    const { shop } = this;
    const [old, oldBase] = [this.#commits, this.base];
    shop.git("checkout", "-q", "--detach", oldBase);
    shop.repo.write({ [`upstream${++this.#serial}.txt`]: "Elsewhere\n" });
    this.base = shop.commitUnseen("Upstream");
    if (route === "server") {
      shop.git("merge", "-q", "--squash", old.at(-1));
      this.base = shop.commitUnseen("Squashed on the server");
    } else if (route === "pick") shop.git("cherry-pick", "--allow-empty", "--keep-redundant-commits", ...old);
    else {
      const editor = route === "fixup" ? 'sed -e \'2,$s/^pick/fixup/\' "$1" >"$1.new" && mv "$1.new" ' : "true";
      shop.git(
        "-c",
        `sequence.editor=${editor}`,
        "rebase",
        "-qi",
        "--empty=keep",
        "--onto",
        this.base,
        oldBase,
        old.at(-1),
      );
    }
    shop.git("checkout", "-qB", "main");
    this.#commits = shop.repo.git("rev-list", "--reverse", `${this.base}..HEAD`).split("\n").filter(Boolean);
    for (const commit of route === "pick" ? this.#commits : []) await this.#announce({ commit });
    if (route === "rebase" || route === "fixup") {
      await this.#announce({ rewrites: old.map((id, index) => [id, this.#commits[index] ?? this.#commits[0]]) });
    }
  }

  rebase = () => this.#replay("rebase");
  fixup = () => this.#replay("fixup");
  cherryPick = () => this.#replay("pick");
  serverSquash = () => this.#replay("server");

  async step() {
    const edits = ["assistantEdit", "assistantEdit", "assistantEdit", "humanEdit", "humanEdit", "humanEdit"];
    const others = [
      "assistantFile",
      "format",
      "commit",
      "commit",
      "commit",
      "stagePart",
      "amend",
      "softReset",
      "stash",
    ];
    const name = this.#pick(
      this.random.below(5) < 3 ? edits : [...others, "move", "rebase", "fixup", "cherryPick", "serverSquash"],
    );
    this.steps.push(name);
    await this[name]();
    this.onStep?.(name);
  }
}

/** `mode` is `live`, where hooks report commits, or `import`, where none does. */
export async function playHistory(seed, mode, steps = 24, onStep) {
  const history = new History(seed, mode);
  history.onStep = onStep;
  for (let step = 0; step < steps; step++) await history.step();
  if (seed % 2) await history.commit();
  if (mode === "import") await history.shop.import();

  const tally = { human: 0, assistant: 0, either: 0, found: 0, wronglyCredited: [], missed: [], history };
  for (const [path, lines] of history.files) {
    for (const [index, { ai }] of (await history.shop.blame(path)).entries()) {
      const { by, text } = lines[index];
      const place = `${seed} ${path}:${index + 1} ${text}`;
      tally[by === null ? "human" : by === "either" ? "either" : "assistant"]++;
      if (by === null && ai) tally.wronglyCredited.push(place);
      else if (by && by !== "either") {
        if (ai?.prompt === by) tally.found++;
        else tally.missed.push(`${place}${ai ? " (another prompt)" : ""}`);
      }
    }
  }
  history.shop.runtime.store.close();
  return tally;
}
