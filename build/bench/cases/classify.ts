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

/** A class of as many methods, of which one is edited in the same way. */
function classText(index: number, size: number, edited: boolean): string {
  const { name, sentence } = generator(index);
  const methods = Array.from({ length: size }, (_, at) => {
    const lines = [
      `"""${sentence(10)}"""`,
      ...(edited && at === index % size ? ["if not text:", "    return None"] : []),
      ...Array.from({ length: 4 }, () => `${name()} = self.${name()}(text, limit)`),
      'for part in text.split(","):',
      `    ${name()}(part)`,
      "return text",
    ];
    return `    def ${name()}(self, text: str, limit=5):\n${lines.map((line) => `        ${line}\n`).join("")}`;
  });
  return `import os\n\n\nclass Service${index}:\n${methods.join("\n")}`;
}

const KINDS = [
  { what: "TypeScript files of 11 lines", extension: "ts", text: moduleText, size: 1 },
  { what: "TypeScript files of 110 lines", extension: "ts", text: moduleText, size: 10 },
  { what: "Python files of 100 lines", extension: "py", text: classText, size: 10 },
];

/** A signature that changes sends `classify` through the package's entry point and all that it re-exports. */
async function timePackage(bench: Parameters<Cases>[0]): Promise<void> {
  const root = join(bench.root, "classify-package");
  const git = (...args: string[]) => bench.exec(root, ["git", ...args]);
  const modules = Array.from({ length: 200 }, (_, index) => `part${index % 10}/module${index}`);
  const commit = (count: number, edited: boolean) => {
    for (const [index, name] of modules.slice(0, count).entries())
      bench.write(join(root, "src", `${name}.ts`), moduleText(index, 20, edited));
    git("add", "-A");
    git("commit", "-qm", "Change");
  };
  bench.exec(bench.root, ["git", "init", "-q", root]);
  bench.write(join(root, "package.json"), '{"name": "shop", "exports": "./dist/index.js"}');
  bench.write(join(root, "src/index.ts"), modules.map((name) => `export * from "./${name}";\n`).join(""));
  commit(modules.length, false);
  commit(30, true);
  await bench.time({
    work: "`classify`, 30 changed files of 220 lines, in a package that re-exports 200",
    run: { command: [bench.binary, "classify", "HEAD", "--json"], cwd: root },
    target: 40,
    runs: 11,
  });
}

export const cases: Cases = async (bench, scale) => {
  await timePackage(bench);
  const files = 1000 * scale;
  for (const { what, extension, text, size } of KINDS) {
    const root = join(bench.root, `classify-${size}-${extension}`);
    const git = (...args: string[]) => bench.exec(root, ["git", ...args]);
    const write = (edited: boolean) => {
      for (let index = 0; index < files; index++)
        bench.write(join(root, sourcePath(index).replace(/ts$/, extension)), text(index, size, edited));
    };
    const time = (where: string, ...range: string[]) =>
      bench.time({
        work: `\`classify\`, ${files} changed ${what}, ${where}`,
        run: { command: [bench.binary, "classify", ...range, "--json"], cwd: root },
        target: 60 * scale,
        runs: 11,
      });
    bench.exec(bench.root, ["git", "init", "-q", root]);
    write(false);
    git("add", "-A");
    git("commit", "-qm", "Start");
    write(true);
    await time("in the work tree");
    git("commit", "-qam", "Change");
    await time("committed", "HEAD~1..HEAD");
  }
};
