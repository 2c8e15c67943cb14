import { Store } from "../../src/store/store.ts";
import type { Bench } from "./harness.ts";

/** `cwd` holds a history of so many commits, which have been attributed. */
export async function timeSurvival(bench: Bench, cwd: string, commits: number): Promise<void> {
  const run = { command: [bench.binary, "stats", "--survival"], cwd };
  const empty = (...tables: string[]) => {
    const store = new Store(bench.context(cwd));
    for (const table of tables) store.run(`DELETE FROM ${table}`);
    store.close();
  };
  bench.exec(cwd, [bench.binary, "stats"]);
  const yardstick = { name: "G", run: { command: ["git", "log", "-p", `-${commits}`], cwd } };
  await bench.time({
    work: `First \`stats --survival\` of ${commits} commits`,
    run: { ...run, prepare: () => empty("survival", "line_sources", "written_lines") },
    yardstick,
    runs: 3,
  });
  await bench.time({
    work: "`stats --survival` once those have been read, as after a commit",
    run: { ...run, prepare: () => empty("survival") },
    yardstick,
    runs: 3,
  });
  await bench.time({ work: "`stats --survival` again", run, target: 10 });
}
