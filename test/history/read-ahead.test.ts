import { expect, mock, test } from "bun:test";
import { join } from "node:path";
import { forImport, ReadAhead } from "../../src/import/read-ahead.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, MARCH, rows } from "./claude-transcript.ts";

const PROGRAM = join(import.meta.dir, "../../src/main.ts");
const MEGABYTE = "word ".repeat(200_000);

/** It has each kind of call whose input or output matters. */
function session(sandbox, cwd, id = crypto.randomUUID()) {
  const transcript = new ClaudeTranscript(sandbox, cwd, { id, at: MARCH });
  const answer = (tool_use_id, content, is_error = false) =>
    transcript.record("user", { message: { content: [{ type: "tool_result", tool_use_id, content, is_error }] } });
  transcript.prompt("Plan the tax").respond({ type: "thinking", thinking: "Hm" });
  transcript.call("ExitPlanMode", { plan: "# Round the tax" }).result();
  transcript.reply("Writing it").write("tax.ts", code("tax"));
  transcript.call("Bash", { command: `cat > tips.ts <<'E'\n${code("tips")}E\nfalse` }, `ran ${id}`);
  answer(`ran ${id}`, "Exit code 1", true);
  transcript.call("Write", { file_path: `${cwd}/late.ts`, content: code("late") }, `late ${id}`);
  for (const words of ["Go on", "And on", "And on again"]) transcript.prompt(words).reply(MEGABYTE);
  return answer(`late ${id}`, "ok").append("damaged").reply("Done");
}

async function whole(reading) {
  const items = (await Array.fromAsync(reading)).flat();
  return { items: forImport(items), damage: reading.damage, bookmark: reading.bookmark, session: reading.session };
}

test.each([
  ["the thread", PROGRAM, false, 0],
  ["a file that has grown since it was opened", PROGRAM, true, 1],
  ["a thread that cannot start", "/missing/main.ts", false, 2],
])("%s gives what a plain reading does", async (_, program, grows, readHere) => {
  const sandbox = new Sandbox();
  const written = [1, 2, 3].map(() => session(sandbox, "/shop"));
  const files = await Promise.all(written.map(({ path }) => openTranscript(path)));
  if (grows) written[2].prompt("One more");
  using ahead = new ReadAhead(program, files);
  const read = mock((file) => file.read());
  for (const file of [files[0], files[2]])
    expect(await whole(ahead.read({ ...file, read: () => read(file) }))).toEqual(await whole(file.read()));
  expect(read).toHaveBeenCalledTimes(readHere);
});

test("a large import stores what small ones do, and ends though its last files are left out", () => {
  const tables = [
    "SELECT at, length(text), length(reply), model FROM prompts",
    "SELECT at, tool, kind, failed FROM calls",
    "SELECT at, path, evidence, before, after FROM edits",
    "SELECT at, kind, text FROM remarks",
    "SELECT sum(input), sum(output) FROM tokens",
  ];
  const [large, small] = [true, false].map((atOnce) => {
    const sandbox = new Sandbox();
    const [shop, closed] = [sandbox.repo(), sandbox.repo("closed", { ".talk/config.json": '{"enabled": false}' })];
    const { path } = session(sandbox, shop.path);
    const padding = new ClaudeTranscript(sandbox, closed.path, { at: MARCH + 1e6 }).prompt("Say a lot");
    for (let count = 0; count < 25; count++) padding.reply(MEGABYTE);
    const { transcripts } = shop.json("import", ...(atOnce ? [] : [path]));
    expect(transcripts).toMatchObject({ read: 1, disabled: atOnce ? 1 : 0, bad_lines: 1 });
    return tables.map((query) => rows(shop, query));
  });
  expect(large[2].map(([, path]) => path)).toEqual(["tax.ts", "tips.ts", "late.ts"]);
  expect(large).toEqual(small);
});
