/** What `init`'s lines of shell cost by themselves, around a program that does nothing, and the commands of setup. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { findCheckout } from "../../../src/git/checkout.ts";
import { initRepository } from "../../../src/setup/init.ts";
import { makeRepository, sourcePath } from "../data.ts";
import type { Cases, Run } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  bench.useHome("setup");
  const [hooked, bare] = ["hooked", "bare"].map((name) => makeRepository(bench, `setup-${name}`, 200)) as [
    string,
    string,
  ];
  const checkout = findCheckout(hooked);
  const nothing = Bun.which("true");
  if (!checkout || !nothing) throw new Error("The repository or `true` is missing");
  initRepository({ ...bench.context(hooked), self: [nothing] }, checkout, {
    names: ["claude"],
    branches: false,
    dryRun: false,
  });
  const commit = (cwd: string): Run => ({
    command: ["git", "commit", "-qam", "Change"],
    cwd,
    prepare: () => appendFileSync(join(cwd, sourcePath(1)), "change\n"),
  });
  await bench.time({ work: "The hooks' shell alone, in `git commit -a`", run: commit(hooked), less: commit(bare) });

  const cwd = makeRepository(bench, "setup-large", 50_000 * scale);
  const init = [bench.binary, "init", "--assistant", "claude,codex,gemini,cursor,copilot,vscode"];
  const prepare = () => void bench.exec(cwd, [bench.binary, "uninstall"]);
  await bench.time({
    work: "`init` for six assistants, large repository",
    run: { command: init, cwd, prepare },
    runs: 5,
  });
  await bench.time({ work: "`doctor`, large repository", run: { command: [bench.binary, "doctor"], cwd }, runs: 5 });
};
