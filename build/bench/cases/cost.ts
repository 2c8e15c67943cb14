import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "cost", 100);
  const run = (...args: string[]) => ({ command: [bench.binary, ...args], cwd });
  bench.useHome("home-cost");
  fillStore(bench, cwd, 100_000 * scale);
  let changes = 0;
  const prices = () => JSON.stringify({ "house-model": { input: ++changes, output: 1 } });
  const prepare = () => void bench.exec(cwd, run("config", "set", "prices", prices()).command);
  await bench.time({ work: "First `stats` after prices change", run: { ...run("stats"), prepare }, runs: 3 });
  await bench.time({ work: "`stats` with cost", run: run("stats"), target: 6 });
  await bench.time({ work: "`stats --by day`", run: run("stats", "--by", "day"), target: 6 });
  await bench.time({ work: "`stats --by branch`", run: run("stats", "--by", "branch"), target: 6 });
  await bench.time({ work: "`stats --by session --csv`", run: run("stats", "--by", "session", "--csv"), runs: 5 });
  bench.exec(cwd, run("stats", "--survival").command);
  await bench.time({ work: "`stats --survival` again, with cost", run: run("stats", "--survival"), target: 10 });
  await bench.time({ work: "`sessions` with cost", run: run("sessions"), target: 6 });
  await bench.time({ work: "`show` with cost", run: run("show"), target: 6 });
};
