/** `bun run bench [--scale N] [name…]` times the compiled binary on generated data, one file of `cases/` after another. */
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { compileConvtrack } from "../compile.ts";
import { Bench, type Cases } from "./harness.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, binary: { type: "string" } },
});
const folder = join(import.meta.dir, "cases");
const names = positionals.length ? positionals : readdirSync(folder).map((file) => basename(file, ".ts"));

async function runCases(name: string, binary: string): Promise<void> {
  const bench = new Bench(binary);
  try {
    const { cases }: { cases: Cases } = await import(join(folder, `${name}.ts`));
    await cases(bench, Number(values.scale));
  } finally {
    rmSync(bench.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

if (values.binary) for (const name of names) await runCases(name, values.binary);
else {
  const binary = compileConvtrack();
  console.log("| Work | Median | Yardstick | Ratio | Target |\n|---|--:|--:|--:|--:|");
  // A child's peak memory counts its parent's, so each file's data is made by a new process.
  for (const name of names.sort()) {
    const command = [process.execPath, import.meta.path, "--scale", values.scale, "--binary", binary, name];
    if (!Bun.spawnSync(command, { stdio: ["ignore", "inherit", "inherit"] }).success) process.exitCode = 1;
  }
}
