import { appendFileSync } from "node:fs";
import { generator, sourcePath } from "./data.ts";
import type { Bench } from "./harness.ts";

interface Options {
  path?: string;
  cwd?: string;
  /** Files with different seeds share no ids. */
  seed?: number;
}

/** A Claude Code session of reads, searches, edits and commands, in which each result is stored twice, as in life. */
export function writeTranscript(bench: Bench, megabytes: number, options: Options = {}): string {
  const { cwd = bench.root, seed = 1 } = options;
  const { below, sentence, code, name } = generator(seed);
  const sessionId = crypto.randomUUID();
  const path = bench.write(options.path ?? `${sessionId}.jsonl`, "");
  const common = { cwd, sessionId, version: "2.1.200", gitBranch: "main" };
  let parentUuid: string | null = null;
  let at = Date.UTC(2026, 0, 1);
  let lines = "";

  function record(type: string, fields: object, toolUseResult?: object): void {
    const uuid = crypto.randomUUID();
    at += 1500;
    const timestamp = new Date(at).toISOString();
    const line = { parentUuid, isSidechain: false, type, ...fields, uuid, timestamp, toolUseResult, ...common };
    lines += `${JSON.stringify(line)}\n`;
    parentUuid = uuid;
  }

  function respond(...blocks: object[]): void {
    const usage = { input_tokens: 4, cache_read_input_tokens: below(90_000), output_tokens: below(900) };
    const message = { model: "claude-opus-5-6", id: `msg_${seed}_${at}`, type: "message", role: "assistant" };
    for (const block of blocks) record("assistant", { message: { ...message, content: [block], usage } });
  }

  function call(tool: string, input: object, content: string, toolUseResult: object): void {
    const id = `toolu_${seed}_${at}`;
    const thinking = { type: "thinking", thinking: sentence(40), signature: "c2ln".repeat(150) };
    respond(below(3) ? { type: "text", text: sentence(15) } : thinking, { type: "tool_use", id, name: tool, input });
    record("progress", { data: { type: "hook_progress", hookEvent: "PostToolUse" }, toolUseID: id });
    const message = { role: "user", content: [{ tool_use_id: id, type: "tool_result", content }] };
    record("user", { message }, toolUseResult);
  }

  for (let written = 0; written < megabytes * 1e6; written += lines.length) {
    lines = "";
    record("user", { message: { role: "user", content: sentence(30) } });
    for (let step = below(4); step >= 0; step--) {
      const file_path = `${cwd}/${sourcePath(below(5000))}`;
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
