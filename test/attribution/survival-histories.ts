/** Generates a history of branches, merges and renames, and works out what became of its lines from `git blame` alone. */
import { generator } from "../../build/bench/data.ts";
import { DAY } from "../../src/text/format.ts";
import { text, Workshop } from "./workshop.ts";

/** Every line is unlike any other. The first commit is from before recording began. */
export async function randomHistory(seed) {
  const { below, name } = generator(Math.imul(seed, 0x9e3779b1) >>> 0);
  const pick = (list) => list[below(list.length)];
  let serial = 0;
  const lines = (by, count) => Array.from({ length: count }, () => `${by}_${name()}_${++serial}(${name()}, ${name()})`);
  const files = { "a.js": text(...lines("old", 12)), "lib/b ü.js": text(...lines("old", 12)) };
  const shop = new Workshop({ files, origin: "import" }).wait(DAY).prompt("Begin");
  const { repo } = shop;
  const paths = () => repo.git("ls-files", "-z").split("\0").filter(Boolean);
  const linesOf = (path) => (repo.has(path) ? repo.read(path).split("\n").slice(0, -1) : []);

  function edit(by, path = pick(paths()) ?? "c.js") {
    const now = linesOf(path);
    now.splice(below(now.length + 1), below(4), ...lines(by, 2 + below(4)));
    if (by === "ai") shop.prompt(`Step ${serial}`).write(path, text(...now));
    else repo.write({ [path]: text(...now) });
  }
  const each = (change) => {
    for (const path of paths()) repo.write({ [path]: text(...change(linesOf(path))) });
  };
  const changes = [
    () => edit("ai"),
    () => edit("ai"),
    () => edit("me"),
    () => [edit("me"), edit("ai")],
    () => edit(pick(["ai", "me"]), `new${++serial}.js`),
    () => each((all) => all.toSpliced(below(all.length), 1)),
    () => each((all) => all.map((line) => " ".repeat(serial % 3) + line.trim())),
    () => repo.git("mv", pick(paths()), `moved${++serial}.js`),
    () => paths().length > 2 && repo.git("rm", "-q", pick(paths())),
  ];
  function merge(other) {
    repo.exec(["git", "merge", "-q", "--no-ff", "--no-commit", ...pick([[], [], [], ["-Xours"], ["-Xtheirs"]]), other]);
    // A conflict is settled by keeping both sides, less a line, and once each.
    const seen = new Set();
    const isNew = (line) => !/^[<=>]{7}/.test(line) && !seen.has(line.trim()) && seen.add(line.trim());
    for (const path of new Set(paths()))
      if (repo.has(path)) repo.write({ [path]: text(...linesOf(path).filter((line) => isNew(line) && below(40))) });
    if (below(3) === 0) edit("me");
  }
  const branches = ["main", "one", "two"];
  for (const branch of branches.slice(1)) repo.git("branch", branch);
  for (let step = 0; step < 26; step++) {
    const [branch, other] = [pick(branches), pick(branches)];
    shop.wait(below(7) * DAY).git("switch", "-q", branch);
    if (other !== branch && below(3) === 0) merge(other);
    else pick(changes)();
    shop.commitUnseen();
  }
  repo.git("switch", "-q", "main");
  merge("one");
  shop.commitUnseen();
  await shop.import();
  return shop;
}

/** Notes say who wrote a line. This blames every version of every file, and a line has gone where a parent has it and a commit does not. */
export function countByBlame({ repo }) {
  const commits = repo
    .git("log", "--format=%H %at %P", "--reverse", "--date-order")
    .split("\n")
    .map((row) => row.trim().split(" "));
  const times = new Map(commits.map(([id, at]) => [id, at * 1000]));
  const notes = new Map();
  const filesOf = (id) => JSON.parse(repo.exec(["git", "notes", "--ref=convtrack", "show", id]).stdout || "{}").files;
  function writerOf(id, path, number) {
    if (id === commits[0][0]) return "old";
    const { ranges = [] } = notes.getOrInsertComputed(id, filesOf)?.find((file) => file.path === path) ?? {};
    return ranges.some(({ start, end }) => start <= number && number <= end) ? "ai" : "me";
  }
  const [held, fates] = [new Map(), new Map()];
  for (const [id, , ...parents] of commits) {
    const own = new Set();
    for (const path of repo.git("ls-tree", "-rz", "--name-only", id).split("\0").filter(Boolean)) {
      const output = repo.git("-c", "core.quotePath=false", "blame", "-w", "--line-porcelain", id, "--", path);
      for (const [, origin, number, from] of output.matchAll(/^([0-9a-f]{40}) (\d+) .*?^filename ([^\n]*)/gms)) {
        const line = `${origin} ${number} ${from}`;
        own.add(line);
        fates.getOrInsert(line, { origin, by: writerOf(origin, from, Number(number)), removed: [], dropped: [] });
      }
    }
    held.set(id, own);
    for (const parent of parents)
      for (const line of held.get(parent).difference(own))
        fates.get(line)[parents.length > 1 ? "dropped" : "removed"].push(times.get(id));
  }
  const [head] = commits.at(-1);
  const count = (by) => {
    const own = [...fates].filter(([, fate]) => fate.by === by);
    const limit = ({ origin }) => times.get(origin) + 30 * DAY;
    const aged = own.filter(([, fate]) => limit(fate) <= times.get(head));
    const wentSoon = ([line, fate]) => !held.get(head).has(line) && (fate.removed[0] ?? fate.dropped[0]) <= limit(fate);
    return {
      merged_lines: own.length,
      surviving_lines: own.filter(([line]) => held.get(head).has(line)).length,
      aged_lines: aged.length,
      changed_lines: aged.filter(wentSoon).length,
    };
  };
  return { ai: count("ai"), rest: count("me") };
}
