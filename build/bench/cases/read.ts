import { appendFileSync, rmSync } from "node:fs";
import { generator, sourcePath } from "../data.ts";
import type { Bench, Cases } from "../harness.ts";

const EVERYTHING = ["--user", "--assistant", "--tools"];

export const cases: Cases = async (bench, scale) => {
  for (const megabytes of [113 * scale, 1000 * scale]) {
    const path = writeTranscript(bench, megabytes);
    const read = (...flags: string[]) => ({ command: [bench.binary, "read", path, ...EVERYTHING, ...flags] });
    const size = `${Math.round(megabytes)} MB`;
    const whole = { parse: [path], target: 3, targetMegabytes: 150, runs: megabytes > 500 ? 3 : 5 };
    await bench.time({ work: `\`read\` of ${size}, everything`, run: read(), ...whole });
    await bench.time({ work: `\`read --last 50\` of ${size}`, run: read("--last", "50"), target: 6 });
    rmSync(path);
  }
};

/** A Claude Code session of reads, searches, edits and commands, in which each result is stored twice, as in life. */
function writeTranscript(bench: Bench, megabytes: number): string {
  const { below, sentence, code, name } = generator(113);
  const sessionId = crypto.randomUUID();
  const path = bench.write(`${sessionId}.jsonl`, "");
  const common = { cwd: bench.root, sessionId, version: "2.1.200", gitBranch: "main" };
  let parentUuid: string | null = null;
  let at = Date.UTC(2026, 0, 1);
  let lines = "";

  function record(type: string, fields: object): void {
    const uuid = crypto.randomUUID();
    at += 1500;
    const timestamp = new Date(at).toISOString();
    lines += `${JSON.stringify({ parentUuid, isSidechain: false, type, ...fields, uuid, timestamp, ...common })}\n`;
    parentUuid = uuid;
  }

  function respond(...blocks: object[]): void {
    const usage = { input_tokens: 4, cache_read_input_tokens: below(90_000), output_tokens: below(900) };
    const message = { model: "claude-opus-5-6", id: `msg_${at}`, type: "message", role: "assistant" };
    for (const block of blocks) record("assistant", { message: { ...message, content: [block], usage } });
  }

  function call(tool: string, input: object, content: string, toolUseResult: object): void {
    const id = `toolu_${at}`;
    const thinking = { type: "thinking", thinking: sentence(40), signature: "c2ln".repeat(150) };
    respond(below(3) ? { type: "text", text: sentence(15) } : thinking, { type: "tool_use", id, name: tool, input });
    record("progress", { data: { type: "hook_progress", hookEvent: "PostToolUse" }, toolUseID: id });
    const message = { role: "user", content: [{ tool_use_id: id, type: "tool_result", content }] };
    record("user", { message, toolUseResult });
  }

  for (let written = 0; written < megabytes * 1e6; written += lines.length) {
    lines = "";
    record("user", { message: { role: "user", content: sentence(30) } });
    for (let step = below(4); step >= 0; step--) {
      const file_path = `${bench.root}/${sourcePath(below(5000))}`;
      const [head, old_string, new_string, stdout] = [code(below(200)), code(3), code(6), code(below(60))];
      const originalFile = head + old_string;
      call("Grep", { pattern: name() }, code(8), { mode: "content", numLines: 8 });
      call("Read", { file_path }, originalFile, { type: "text", file: { filePath: file_path, content: originalFile } });
      call("Edit", { file_path, old_string, new_string }, "The file has been updated.", { originalFile });
      call("Bash", { command: `bun test ${name()}` }, `${stdout}✓ passed`, { stdout, stderr: "" });
    }
    respond({ type: "text", text: sentence(120) });
    appendFileSync(path, lines);
  }
  return path;
}
