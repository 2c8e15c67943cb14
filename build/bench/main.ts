/** `bun run bench [--scale N] [name…]` times the compiled binary on generated data, one file of `cases/` after another. */
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { compileConvtrack } from "../compile.ts";
import { Bench, type Cases } from "./harness.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" } },
});
const folder = join(import.meta.dir, "cases");
const names = positionals.length ? positionals : readdirSync(folder).map((file) => basename(file, ".ts"));

const bench = new Bench(compileConvtrack());
try {
  console.log("| Work | Median | Yardstick | Ratio | Target |\n|---|--:|--:|--:|--:|");
  for (const name of names.sort()) {
    const { cases }: { cases: Cases } = await import(join(folder, `${name}.ts`));
    bench.useHome(`home-${name}`);
    await cases(bench, Number(values.scale));
  }
  if (bench.missed) console.log(`\nTargets missed: ${bench.missed}`);
} finally {
  rmSync(bench.root, { recursive: true, force: true, maxRetries: 5 });
}
