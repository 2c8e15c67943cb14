import { rmSync } from "node:fs";
import { join } from "node:path";
import { Store } from "../../src/store/store.ts";
import type { Bench } from "./harness.ts";
import { timeSurvival } from "./survival.ts";

/** Times `log` over commits that nothing has looked at, less the same once they have their notes. Then it follows their lines. */
export async function timeAttribution(bench: Bench, cwd: string, commits: number): Promise<void> {
  const log = { command: [bench.binary, "log", "--json", "--limit", `${commits}`], cwd };
  const prepare = () => {
    rmSync(join(cwd, ".git/refs/notes"), { recursive: true, force: true });
    const store = new Store(bench.context(cwd));
    for (const table of ["examined", "additions", "notes", "renamed_paths", "kept_titles"])
      store.run(`DELETE FROM ${table}`);
    store.run("UPDATE repositories SET notes_tip = NULL");
    store.close();
  };
  const yardstick = { name: "G", run: { command: ["git", "log", "-p", `-${commits}`], cwd } };
  await bench.time({
    work: `Attributing ${commits} commits`,
    run: { ...log, prepare },
    less: log,
    yardstick,
    target: 2,
    runs: 5,
  });
  await timeSurvival(bench, cwd, commits);
}
