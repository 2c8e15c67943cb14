import { join } from "node:path";
import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { ensureCheckout } from "../../../src/store/checkouts.ts";
import { addUsage } from "../../../src/store/daily-totals.ts";
import { addEdit, prepareEdit } from "../../../src/store/edits.ts";
import { addPrompt } from "../../../src/store/prompts.ts";
import { addVisit, touchSession } from "../../../src/store/sessions.ts";
import { Store } from "../../../src/store/store.ts";
import { DAY, HOUR, MINUTE } from "../../../src/text/format.ts";
import { timeAttribution } from "../attribution.ts";
import { fillStore, generator, makeRepository, sourcePath } from "../data.ts";
import type { Bench, Cases } from "../harness.ts";

/** Adds commits to `main`, an hour apart, of a few files each, and the edits of the sessions that made them to the store. */
export function addHistory(bench: Bench, store: Store, checkout: Checkout, commits: number): void {
  const { below, code, name, sentence } = generator(commits);
  const block = () => `function ${name()}() {\n${code(2 + below(14))}  if (error) {\n    return null;\n  }\n}\n\n`;
  const keep = (text: string) => text;
  const files = new Map<string, string[]>();
  const checkoutId = ensureCheckout(store, checkout);
  const script: string[] = [];
  store.transaction(() => {
    for (let index = 0; index < commits; index++) {
      const at = Math.floor(Date.now() - DAY - (commits - index) * HOUR);
      const session = {
        key: `past-${index >> 2}`,
        assistant: "claude",
        origin: "import",
        cwd: checkout.root,
        at,
      } as const;
      const sessionId = touchSession(store, session).id;
      addVisit(store, sessionId, checkoutId, at);
      const promptId = addPrompt(store, keep, { sessionId, at, text: sentence(20), reply: sentence(60) });
      const usage = { input: 50, output: 4000, cacheRead: 900_000, cacheWrite: 20_000 };
      addUsage(store, sessionId, at, "claude-haiku-4-5", usage, promptId);
      const work = { sessionId, promptId, at, checkoutId, evidence: "exact", open: false } as const;
      const seconds = Math.floor((at + MINUTE) / 1000);
      script.push(
        `commit refs/heads/main\ncommitter Dev <dev@example.com> ${seconds} +0000\ndata <<E\nStep ${index}\nE\n`,
      );
      if (index === 0) script.push("from refs/heads/main^0\n");
      // A few files get most of the work.
      for (const path of new Set([1, 2, 3, 4].map(() => `app/file${index ? below(1 + below(300)) : 0}.ts`))) {
        const blocks = files.getOrInsert(path, []);
        for (let edits = 1 + below(4); edits > 0; edits--) {
          const before = blocks.join("");
          blocks.splice(below(blocks.length + 1), Number(below(60) < blocks.length), block());
          const prepared = prepareEdit(keep, { type: "write", path, before, after: blocks.join("") });
          if (below(10)) for (const edit of prepared) addEdit(store, work, edit);
        }
        script.push(`M 644 inline ${path}\ndata <<E\n${blocks.join("")}E\n`);
      }
    }
  });
  bench.exec(checkout.root, ["git", "fast-import", "--quiet"], script.join(""));
  bench.exec(checkout.root, ["git", "reset", "-q", "--hard"]);
  bench.exec(checkout.root, ["git", "repack", "-adfq"]);
}

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "lines", Math.ceil(50_000 * scale));
  const commits = Math.ceil(1000 * scale);
  const checkout = findCheckout(cwd) as Checkout;
  bench.useHome("lines-home");
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  const store = new Store(bench.context(cwd));
  addHistory(bench, store, checkout, commits);
  store.close();
  await timeAttribution(bench, cwd, commits);

  const against = (work: string, path: string, ...args: string[]) =>
    bench.time({
      work: `${work}, less \`git blame\``,
      run: { command: [bench.binary, ...args], cwd },
      less: { command: ["git", "blame", path], cwd },
      target: 8,
      runs: 15,
    });
  const [busy, quiet] = ["app/file0.ts", sourcePath(7)];
  await against("`blame` of the busiest file", busy, "blame", busy);
  await against("`why` in it", busy, "why", `${busy}:40`);
  await against("`blame` of a file that no assistant wrote", quiet, "blame", quiet);
  bench.write(join(cwd, busy), `${await Bun.file(join(cwd, busy)).text()}uncommitted();\n`);
  await against("`blame` with uncommitted lines", busy, "blame", busy);
};
