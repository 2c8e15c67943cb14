/** `bun run bench [--scale N] [--binary FILE] [name…]` installs convtrack and times it, one file of `cases/` after another. */
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Bench, type Cases } from "./harness.ts";
import { installConvtrack } from "./programs.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, binary: { type: "string" }, shared: { type: "string" } },
});
const folder = join(import.meta.dir, "cases");
const names = positionals.length ? positionals : readdirSync(folder).map((file) => basename(file, ".ts"));

const removedAfter = (path: string): Disposable => ({
  [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }),
});

async function runCases(name: string, binary: string, shared: string): Promise<void> {
  const root = join(shared, name);
  mkdirSync(root);
  using _ = removedAfter(root);
  const { cases }: { cases: Cases } = await import(join(folder, `${name}.ts`));
  await cases(new Bench(binary, root, shared), Number(values.scale));
}

if (values.shared && values.binary) for (const name of names) await runCases(name, values.binary, values.shared);
else {
  const shared = realpathSync(mkdtempSync(join(tmpdir(), "convtrack-bench-")));
  using _ = removedAfter(shared);
  const binary = values.binary ? resolve(values.binary) : installConvtrack(shared);
  console.log("| Work | Median | Yardstick | Ratio | Target |\n|---|--:|--:|--:|--:|");
  // A child's peak memory counts its parent's, so each file's data is made by a new process.
  for (const name of names.sort()) {
    const began = performance.now();
    const flags = ["--scale", values.scale, "--binary", binary, "--shared", shared];
    const command = [process.execPath, import.meta.path, ...flags, name];
    if (!Bun.spawnSync(command, { stdio: ["ignore", "inherit", "inherit"] }).success) process.exitCode = 1;
    console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s`);
  }
}
