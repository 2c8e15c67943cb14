/** Seeded data for the benchmark: words, code, a large repository and a large store. */
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Checkout, findCheckout } from "../../src/git/checkout.ts";
import { catchUp } from "../../src/search/search-index.ts";
import { addCall } from "../../src/store/calls.ts";
import { ensureCheckout } from "../../src/store/checkouts.ts";
import { addUsage } from "../../src/store/daily-totals.ts";
import { addEdit, prepareEdit } from "../../src/store/edits.ts";
import { addPrompt } from "../../src/store/prompts.ts";
import { addVisit, touchSession } from "../../src/store/sessions.ts";
import { Store, storePath } from "../../src/store/store.ts";
import type { Context } from "../../src/system/context.ts";
import { DAY, MINUTE } from "../../src/text/format.ts";
import type { Bench } from "./harness.ts";

const WORDS = `add fix the a retry cache user login timeout request handler test config parser index queue error value
  when should make remove rename update order payment token session route schema check client server build and to for`.split(
  /\s+/,
);

export function generator(seed: number) {
  let state = seed;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const word = () => WORDS[below(WORDS.length)] ?? "";
  const name = () => `${word()}_${word()}${below(1000)}`;
  return {
    below,
    name,
    sentence: (words: number) => Array.from({ length: words }, () => (below(10) ? word() : name())).join(" "),
    code: (lines: number) =>
      Array.from({ length: lines }, () => `const ${name()} = ${name()}(${below(9999)});\n`).join(""),
  };
}

export const sourcePath = (index: number): string => `src/part${index % 250}/file${index}.ts`;

/** A repository with one commit of that many files. */
export function makeRepository(bench: Bench, name: string, files: number): string {
  const root = join(bench.root, name);
  const { code } = generator(files);
  bench.exec(bench.root, ["git", "init", "-q", "-b", "main", root]);
  const entries = Array.from(
    { length: files },
    (_, index) => `M 644 inline ${sourcePath(index)}\ndata <<E\n${code(8)}E\n`,
  );
  const commit = "commit refs/heads/main\ncommitter Dev <dev@example.com> 1700000000 +0000\ndata <<E\nStart\nE\n";
  bench.exec(root, ["git", "fast-import", "--quiet"], commit + entries.join(""));
  bench.exec(root, ["git", "reset", "-q", "--hard"]);
  // Files as new as the index are "racily clean": every `git status` would read them all again.
  Bun.sleepSync(1100);
  bench.exec(root, ["git", "status", "-s"]);
  return root;
}

/** Fills the current home's store with a year of finished sessions, 20 prompts each with a reply, an edit and a subagent. */
export function fillStore(bench: Bench, root: string, prompts: number): void {
  const context = bench.context(root);
  const path = storePath(context);
  if (existsSync(path)) addYear(context, root, prompts);
  else copyYear(bench, root, prompts);
}

/** Making it takes longer than most cases, so those that begin with it get a copy. */
function copyYear(bench: Bench, root: string, prompts: number): void {
  const context = bench.context(root);
  const path = storePath(context);
  const first = { ...context, env: { CONVTRACK_HOME: join(bench.shared, `year-${prompts}`) } };
  if (!existsSync(storePath(first))) addYear(first, root, prompts);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  copyFileSync(storePath(first), path);
  using store = new Store(context);
  const [former] = store.column<string>("SELECT root FROM checkouts");
  store.transaction(() => {
    store.run("UPDATE checkouts SET root = ?, identity = NULL", root);
    store.run("UPDATE sessions SET cwd = ?", root);
    store.run("UPDATE calls SET target = replace(target, ?, ?)", former, root);
    ensureCheckout(store, findCheckout(root) as Checkout);
  });
  catchUp(store);
}

function addYear(context: Context, root: string, prompts: number): void {
  const store = new Store(context);
  const { sentence, code, below } = generator(prompts);
  const keep = (text: string) => text;
  const checkout = findCheckout(root);
  if (!checkout) throw new Error(`${root} is no repository`);
  store.transaction(() => {
    const checkoutId = ensureCheckout(store, checkout);
    for (let first = 0; first < prompts; first += 20) {
      const start = Math.floor(Date.now() - DAY - (1 - first / prompts) * 365 * DAY);
      const model = "claude-opus-5-5";
      const session = {
        key: crypto.randomUUID(),
        assistant: "claude",
        origin: "hook",
        cwd: root,
        at: start,
        model,
      } as const;
      const sessionId = touchSession(store, session).id;
      addVisit(store, sessionId, checkoutId, start, "main");
      for (let turn = 0; turn < 20; turn++) {
        const at = start + turn * MINUTE;
        const promptId = addPrompt(store, keep, { sessionId, at, model, text: sentence(20), reply: sentence(60) });
        const usage = { input: 50, output: 4000, cacheRead: 900_000, cacheWrite: 20_000 };
        for (const each of [model, "claude-haiku-4-5"]) addUsage(store, sessionId, at, each, usage, promptId);
        const path = sourcePath(below(5000));
        const work = { sessionId, promptId, at, checkoutId, evidence: "exact", open: false } as const;
        addCall(store, keep, work, { tool: "Edit", kind: "edit", target: join(root, path), failed: false, edits: [] });
        for (const edit of prepareEdit(keep, { type: "replace", path, before: code(2), after: code(5) }))
          addEdit(store, work, edit);
      }
    }
    store.run("UPDATE sessions SET ended_at = active_at");
  });
  catchUp(store);
  store.close();
}
