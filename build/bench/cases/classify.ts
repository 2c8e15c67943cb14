import { join } from "node:path";
import { generator, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";

/** A module of 11 lines for each function. Its next version edits one function, and in every fifth file a signature. */
function moduleText(index: number, size: number, edited: boolean): string {
  const { name, sentence, code } = generator(index);
  const functions = Array.from({ length: size }, (_, at) => {
    const isEdited = edited && at === index % size;
    const parameters = `input: string, limit = 5${isEdited && index % 5 === 0 ? ", strict: boolean" : ""}`;
    const body = `${code(3)}for (const part of input.split(",")) {\nif (part.length > limit) return ${name()}(part);\n}\n`;
    const guard = isEdited ? "if (!input) return undefined;\n" : "";
    return `/** ${sentence(10)} */\nexport function ${name()}(${parameters}) {\n${guard}${body}return input;\n}\n`;
  });
  return functions.join("\n");
}

export const cases: Cases = async (bench, scale) => {
  for (const size of [1, 10]) {
    const root = join(bench.root, `classify-${size}`);
    const files = 1000 * scale;
    bench.exec(bench.root, ["git", "init", "-q", root]);
    for (const edited of [false, true]) {
      for (let index = 0; index < files; index++)
        bench.write(join(root, sourcePath(index)), moduleText(index, size, edited));
      bench.exec(root, ["git", "add", "-A"]);
      bench.exec(root, ["git", "commit", "-qm", "Change"]);
    }
    const run = { command: [bench.binary, "classify", "HEAD~1..HEAD", "--json"], cwd: root };
    await bench.time({
      work: `\`classify\`, ${files} changed files of ${size * 11} lines`,
      run,
      target: 60 * scale,
      runs: 11,
    });
  }
};
