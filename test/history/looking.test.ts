/** Tools that only look have no hook, so their calls come from the transcript. */
import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, rows } from "./claude-transcript.ts";

const CALLS = "SELECT text, tool FROM calls JOIN prompts ON prompts.id = prompt_id ORDER BY calls.at, calls.id";

function start() {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path);
  const session = new ClaudeSession(shop, { id: transcript.id });
  function look(text, hooked = false) {
    session.prompt(text);
    transcript.prompt(text, session.promptId);
    const file = { file_path: shop.file("README.md") };
    for (const [tool, input] of Object.entries({ Read: file, Grep: { pattern: "Shop" } })) {
      transcript.call(tool, input).result();
      if (hooked) session.tool(tool, input, {}, { tool_use_id: transcript.callId });
    }
  }
  return { shop, transcript, session, look };
}

const looksOf = (...prompts) => prompts.flatMap((text) => ["Read", "Grep"].map((tool) => [text, tool]));

test("each is recorded once when its turn ends, with a hook for it or without", () => {
  const { shop, session, look } = start();
  look("One");
  session.stop();
  expect(rows(shop.flush(), CALLS)).toEqual(looksOf("One"));
  look("Two", true);
  session.stop();
  look("Interrupted");
  look("Three");
  session.stop().end();
  shop.flush().json("import");
  expect(rows(shop, CALLS)).toEqual(looksOf("One", "Two", "Interrupted", "Three"));
});

test("so is a subagent's", () => {
  const { shop, transcript, session, look } = start();
  look("One");
  transcript.subagent().prompt("Search").call("Glob", { pattern: "*" }).result();
  session.stop();
  expect(rows(shop.flush(), CALLS)).toEqual([...looksOf("One"), ["One", "Glob"]]);
});

test("none is while trackAllTools is false, even if it is true later", () => {
  const { shop, session, look } = start();
  session.env = { TRACKER_TRACK_ALL_TOOLS: "false" };
  look("One");
  session.stop();
  shop.flush();
  session.env = undefined;
  look("Two");
  session.stop();
  expect(rows(shop.flush(), CALLS)).toEqual(looksOf("Two"));
});

test.each([[false], [true]])(
  "a command with no duration began after the reads before it (hooks for reads: %p)",
  (hooked) => {
    const shop = new Sandbox().repo();
    const id = crypto.randomUUID();
    const path = shop.sandbox.folder(`home/.copilot/session-state/${id}`).file("events.jsonl");
    const now = () => new Date().toISOString();
    const record = (type, data) =>
      appendFileSync(path, `${JSON.stringify({ type, data, id: crypto.randomUUID(), timestamp: now() })}\n`);
    const hook = (event, fields) => {
      const input = JSON.stringify({
        hook_event_name: event,
        session_id: id,
        cwd: shop.path,
        timestamp: now(),
        ...fields,
      });
      shop.convtrack("hook", event, "--from", "copilot", { input });
      shop.flush();
    };
    const call = (toolName, input) => {
      record("tool.execution_start", { toolCallId: toolName, toolName, arguments: input });
      record("tool.execution_complete", { toolCallId: toolName, success: true, result: { content: "" } });
      Bun.sleepSync(5);
    };
    record("session.start", { sessionId: id, context: { cwd: shop.path } });
    hook("UserPromptSubmit", { prompt: "Rename it" });
    record("user.message", { content: "Rename it" });
    const lookedAt = Date.now();
    call("view", { path: shop.file("README.md") });
    if (hooked) hook("PostToolUse", { tool_name: "Read", tool_input: { path: "README.md" }, tool_result: {} });
    const command = "sed -i s/Shop/Store/ README.md";
    call("bash", { command });
    shop.exec(["sh", "-c", command]);
    hook("PostToolUse", { tool_name: "Bash", tool_input: { command }, tool_result: {} });
    hook("Stop");
    expect(
      rows(shop, "SELECT kind, iif(kind = 'shell', started_at, at) >= ? FROM calls ORDER BY at", lookedAt),
    ).toEqual([
      ["read", 1],
      ["shell", 1],
    ]);
    expect(rows(shop, "SELECT evidence FROM edits")).toEqual(["inferred"]);
  },
);
