import { startBlame } from "../../src/attribution/blame/blamed-lines.ts";
import { afterCommit } from "../../src/attribution/examine/after-commit.ts";
import { attributePast } from "../../src/attribution/examine/past.ts";
import { blame } from "../../src/attribution/queries/blame.ts";
import { lineLog } from "../../src/attribution/queries/line-log.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { createRedactor } from "../../src/redact/redact.ts";
import { addCall } from "../../src/store/calls.ts";
import { ensureCheckout } from "../../src/store/checkouts.ts";
import { addEdit, prepareEdit } from "../../src/store/edits.ts";
import { addPrompt } from "../../src/store/prompts.ts";
import { addVisit, touchSession } from "../../src/store/sessions.ts";
import { Store } from "../../src/store/store.ts";
import { Sandbox } from "../support/sandbox.ts";

const redact = createRedactor({ patterns: [], credentials: [] });

export const text = (...lines) => lines.map((line) => `${line}\n`).join("");

/** A real repository and store, with a clock of its own. Edits are recorded as rows, and jobs are run in this process. */
export class Workshop {
  now = Date.UTC(2026, 5, 2);
  #sessions = new Map();

  constructor({ files, origin = "hook", repo = new Sandbox().repo("shop", null), now } = {}) {
    this.now = now ?? this.now;
    this.repo = repo;
    this.origin = origin;
    const context = { ...repo.context(), now: () => this.now };
    this.runtime = { context, store: new Store(context) };
    this.checkout = findCheckout(repo.path);
    this.checkoutId = ensureCheckout(this.runtime.store, this.checkout);
    if (files) {
      repo.write(files);
      this.commitUnseen("Start");
    }
  }

  wait(ms = 60_000) {
    this.now += ms;
    return this;
  }

  git(...args) {
    const date = `${Math.floor(this.wait().now / 1000)} +0000`;
    const authored = args.includes("--amend") ? {} : { GIT_AUTHOR_DATE: date };
    return this.repo.git(...args, { env: { ...authored, GIT_COMMITTER_DATE: date, GIT_EDITOR: "true" } });
  }

  head() {
    return this.repo.git("rev-parse", "HEAD");
  }

  /** Begins a turn, to which the edits that follow belong. */
  prompt(words, key = "session-one") {
    const { store } = this.runtime;
    const at = this.wait().now;
    const session = {
      key,
      assistant: "claude",
      origin: this.origin,
      cwd: this.repo.path,
      at,
      model: "claude-opus-5-6",
    };
    const sessionId = this.#sessions.getOrInsertComputed(key, () => touchSession(store, session).id);
    addVisit(store, sessionId, this.checkoutId, at);
    this.turn = {
      sessionId,
      promptId: addPrompt(store, redact, { sessionId, at, text: words, reply: `Did: ${words}` }),
    };
    return this;
  }

  /** Records an edit without touching the file. */
  record(edit, evidence = "exact") {
    const work = {
      ...this.turn,
      at: this.wait().now,
      checkoutId: this.checkoutId,
      evidence,
      open: this.origin === "hook",
    };
    for (const prepared of prepareEdit(redact, edit)) addEdit(this.runtime.store, work, prepared);
    return this;
  }

  ran(command) {
    addCall(
      this.runtime.store,
      redact,
      { ...this.turn, at: this.now },
      { tool: "Bash", kind: "shell", target: command, failed: false, edits: [] },
    );
    return this;
  }

  /** The assistant writes a whole file. A `withoutOldText` tool does not report what was there. */
  write(path, after, { withoutOldText, evidence } = {}) {
    const before = this.repo.has(path) ? this.repo.read(path) : "";
    this.repo.write({ [path]: after });
    return this.record({ type: "write", path, before: withoutOldText ? undefined : before, after }, evidence);
  }

  /** The assistant replaces a fragment, with a tool that reports nothing around it. */
  replace(path, before, after) {
    return this.type(path, before, after).record({ type: "replace", path, before, after });
  }

  /** A person replaces every occurrence of a fragment. */
  type(path, before, after) {
    const old = this.repo.read(path);
    if (!old.includes(before)) throw new Error(`${path} does not hold ${before}`);
    this.repo.write({ [path]: old.replaceAll(before, () => after) });
    return this.wait();
  }

  commitUnseen(message = "Work", ...flags) {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message, ...flags);
    return this.head();
  }

  async commit(message, variables) {
    return this.announce({ commit: this.commitUnseen(message), variables });
  }

  /** Does what a git hook's job would. */
  async announce(subject = { commit: this.head() }) {
    await afterCommit(this.runtime, { checkout: this.checkoutId, ...subject });
    return subject.commit;
  }

  import(onProgress) {
    return attributePast(this.runtime, this.checkout, { since: 0, onProgress });
  }

  async blame(path) {
    return (await blame(this.runtime, startBlame(this.runtime.context, this.checkout, path))).lines;
  }

  /** The file with each credited line's prompt before it. */
  async annotated(path) {
    return (await this.blame(path)).map(({ text, ai }) => (ai ? `${ai.prompt}| ${text}` : text));
  }

  /** The numbers of the credited lines. */
  async credited(path) {
    return (await this.blame(path)).filter(({ ai }) => ai).map(({ line }) => line);
  }

  /** Lines by session, for one commit. */
  async sessionsOf(commit = "HEAD") {
    const { commits } = await lineLog(this.runtime, this.checkout, { range: commit, limit: 1 });
    return Object.fromEntries(commits[0].sessions.map((session) => [session.session_id, session.ai_lines]));
  }
}
