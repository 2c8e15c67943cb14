import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { Store } from "../../../src/store/store.ts";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { startUi } from "../ui-server.ts";
import { addHistory } from "./lines.ts";

const QUERIES = {
  "a folder of the tree": "folder?path=src",
  "finding a file": "files?text=p7file49",
  "a file that it has blamed": "blame?path=app/file0.ts",
  "a line's `why` in it": "why?path=app/file0.ts&line=40",
};

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "code", Math.ceil(50_000 * scale));
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  const store = new Store(bench.context(cwd));
  addHistory(bench, store, findCheckout(cwd) as Checkout, Math.ceil(300 * scale));
  store.close();
  for (const command of ["import", "flush"]) bench.exec(cwd, [bench.binary, command]);
  for (const command of ["stats", "flush"]) bench.exec(cwd, [bench.binary, command]);

  await using server = await startUi(bench, cwd);
  for (const [name, path] of Object.entries(QUERIES))
    await bench.time({ work: `\`ui\`, ${name}`, run: () => server.get(`api/${path}`), target: 5, runs: 21 });
  const shares = () => server.get("api/shares");
  let longestWait = 0;
  async function firstCount(): Promise<number> {
    const counting = shares();
    while (Bun.peek.status(counting) === "pending")
      longestWait = Math.max(longestWait, await server.get(`api/${QUERIES["a folder of the tree"]}`));
    return counting;
  }
  await bench.time({ work: "`ui`, the first count of every file's AI share", run: firstCount, runs: 1 });
  await bench.time({ work: "`ui`, the longest that a folder waits meanwhile", run: async () => longestWait, runs: 5 });
  const less = { command: ["git", "status", "-s"], cwd };
  await bench.time({ work: "`ui`, a later count, less `git status`", run: shares, less, target: 5, runs: 9 });
};
