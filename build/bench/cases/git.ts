import { join } from "node:path";
import { generator, makeRepository, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  for (const files of [500, 50_000].map((count) => count * scale)) {
    const cwd = makeRepository(bench, `git-${files}`, files);
    const { code } = generator(files);
    for (let index = 0; index < 10; index++) bench.write(join(cwd, sourcePath(index)), code(8));
    const size = `${files.toLocaleString("en")} files`;
    const runs = 7;
    await bench.time({ work: `\`git status\`, ${size}`, run: { command: ["git", "status", "-s"], cwd }, runs });
    const command = [bench.binary, "classify"];
    await bench.time({ work: `\`classify\`, 10 of ${size} changed`, run: { command, cwd }, runs });
    await bench.time({ work: "The same with no git on PATH", run: { command, cwd, env: { PATH: bench.root } }, runs });
  }
};
