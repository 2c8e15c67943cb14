import { join } from "node:path";
import { generator, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";

/** A module of about 110 lines. Its next version edits one function, and in every fifth file a signature. */
function moduleText(index: number, edited: boolean): string {
  const { name, sentence, code } = generator(index);
  const functions = Array.from({ length: 10 }, (_, at) => {
    const isEdited = edited && at === index % 10;
    const parameters = `input: string, limit = 5${isEdited && index % 5 === 0 ? ", strict: boolean" : ""}`;
    const body = `${code(3)}for (const part of input.split(",")) {\nif (part.length > limit) return ${name()}(part);\n}\n`;
    const guard = isEdited ? "if (!input) return undefined;\n" : "";
    return `/** ${sentence(10)} */\nexport function ${name()}(${parameters}) {\n${guard}${body}return input;\n}\n`;
  });
  return functions.join("\n");
}

export const cases: Cases = async (bench, scale) => {
  const root = join(bench.root, "classify");
  const files = 1000 * scale;
  bench.exec(bench.root, ["git", "init", "-q", root]);
  for (const edited of [false, true]) {
    for (let index = 0; index < files; index++) bench.write(join(root, sourcePath(index)), moduleText(index, edited));
    bench.exec(root, ["git", "add", "-A"]);
    bench.exec(root, ["git", "commit", "-qm", "Change"]);
  }
  const run = { command: [bench.binary, "classify", "HEAD~1..HEAD", "--json"], cwd: root };
  await bench.time({ work: `\`classify\`, ${files} changed files`, run, target: 60 * scale, runs: 11 });
};
