import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { Store } from "../../../src/store/store.ts";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { addHistory } from "./lines.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "commit-costs", 5000);
  const commits = Math.ceil(1000 * scale);
  bench.useHome("commit-costs-home");
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  using store = new Store(bench.context(cwd));
  addHistory(bench, store, findCheckout(cwd) as Checkout, commits);
  const run = (...args: string[]) => ({ command: [bench.binary, ...args], cwd });
  bench.exec(cwd, run("stats", "--by", "author").command);

  const range = run("stats", "HEAD~5..");
  await bench.time({ work: `\`stats\` of a range, among ${commits} commits`, run: range, target: 6 });
  await bench.time({ work: "`stats --by author`", run: run("stats", "--by", "author"), target: 6 });
  await bench.time({ work: "`show` of a session with commits", run: run("show", `past-${commits >> 3}`), target: 6 });
  const prepare = () => void store.run("DELETE FROM ledgers");
  await bench.time({ work: "`stats` of a range, after new work", run: { ...range, prepare }, runs: 5 });
  await bench.time({ work: "`log` of 20 commits, after new work", run: { ...run("log", "-n", "20"), prepare } });
};
