import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fillStore, generator, makeRepository } from "../data.ts";
import type { Bench, Cases } from "../harness.ts";
import { connectEditor } from "../lsp-client.ts";

const LINES_A_TURN = 50;
const TURNS = 40;

/** A file that one session wrote over many turns, with a commit after every fourth. */
function writeFile(bench: Bench, cwd: string, file_path: string): void {
  const { sentence, code } = generator(2);
  const hook = (event: string, fields: object) =>
    bench.exec(
      cwd,
      [bench.binary, "hook", event, "--from", "claude"],
      JSON.stringify({ session_id: "hovered", cwd, ...fields }),
    );
  let content = "";
  for (let turn = 1; turn <= TURNS; turn++) {
    const tool_response = { originalFile: content };
    content += code(LINES_A_TURN);
    hook("UserPromptSubmit", { prompt: sentence(20) });
    bench.write(file_path, content);
    hook("PostToolUse", { tool_name: "Write", tool_input: { file_path, content }, tool_response });
    hook("Stop", {});
    if (turn % 4) continue;
    bench.exec(cwd, [bench.binary, "flush"]);
    bench.exec(cwd, ["git", "add", file_path]);
    bench.exec(cwd, ["git", "commit", "-qm", sentence(5)]);
  }
}

export const cases: Cases = async (bench, scale) => {
  bench.useHome("lsp-home");
  const cwd = makeRepository(bench, "lsp", Math.ceil(50_000 * scale));
  const file = join(cwd, "hovered.ts");
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  writeFile(bench, cwd, file);
  bench.exec(cwd, [bench.binary, "blame", file]);
  bench.exec(cwd, [bench.binary, "flush"]);

  await using editor = await connectEditor(bench.context(cwd));
  const document = editor.open(file);
  const text = readFileSync(file, "utf8");
  let count = 0;
  const hover = (typing: boolean) => async () => {
    const start = performance.now();
    if (typing) document.type(`typed(${count});\n${text}`);
    if (!(await document.hover(2 + (count++ % TURNS) * LINES_A_TURN))) throw new Error("The hover shows nothing");
    return performance.now() - start;
  };
  await hover(false)();
  await bench.time({ work: "`lsp`, a hover in a file of 2,000 lines", run: hover(false), target: 5 });
  await bench.time({ work: "`lsp`, an unsaved edit and a hover", run: hover(true), target: 5 });
};
