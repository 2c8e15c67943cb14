/** Builds each assistant's records, and reads them back. */
import { openTranscript } from "../../src/transcript/open.ts";
import { SCALE, spanWithin } from "../../src/transcript/tokens.ts";
import { Sandbox } from "../support/sandbox.ts";

export const jsonl = (records) =>
  records
    .flat(Infinity)
    .map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`)
    .join("");

const scratch = new Sandbox().folder();
let files = 0;

/** Writes records, or any content as it is, to a file whose name says nothing of its format. */
export function saved(content, name = `${++files}/transcript.jsonl`) {
  return scratch.write({ [name]: Array.isArray(content) ? jsonl(content) : content }).file(name);
}

export async function itemsAt(path, options = { markRewound: true }) {
  return (await Array.fromAsync((await openTranscript(path)).read(options))).flat();
}

export const itemsOf = (content, options) => itemsAt(saved(content), options);
export const ofType = (items, type) => items.filter((item) => item.type === type);

/** Each item but usage, as one line. */
export const outline = (items) =>
  items
    .filter((item) => item.type !== "usage")
    .map((item) => {
      const marks = `${item.rewound ? "(rewound) " : ""}${item.subagent ? "(subagent) " : ""}`;
      if (item.type !== "call") return `${marks}${item.type}: ${item.text}`;
      const result = item.output === undefined ? "none" : `${item.call.failed ? "failed " : ""}${item.output}`;
      return `${marks}${item.call.tool} ${item.call.target ?? "-"} => ${result}`;
    });

let clock = Date.UTC(2026, 5, 1);
export function timestamp() {
  clock += 1000;
  return new Date(clock).toISOString();
}

/** Claude Code's records, each the child of the one before unless `parentUuid` is given. */
export class Claude {
  constructor({ sessionId = crypto.randomUUID(), cwd = "/shop", ...rest } = {}) {
    this.id = sessionId;
    this.common = { isSidechain: false, cwd, sessionId, gitBranch: "main", ...rest };
    this.leaf = null;
  }

  record(type, fields) {
    const parentUuid = this.leaf;
    this.leaf = crypto.randomUUID();
    return { parentUuid, ...this.common, type, uuid: this.leaf, timestamp: timestamp(), ...fields };
  }

  user(content, fields) {
    return this.record("user", { message: { role: "user", content }, ...fields });
  }

  assistant(block, message, fields) {
    const content = [typeof block === "string" ? { type: "text", text: block } : block].flat();
    const base = { id: `msg_${crypto.randomUUID()}`, role: "assistant", model: "claude-opus-5-6", content };
    return this.record("assistant", { message: { ...base, ...message }, ...fields });
  }

  use(id, name, input, message) {
    return this.assistant({ type: "tool_use", id, name, input }, message);
  }

  result(id, content, { failed, ...fields } = {}) {
    return this.user([{ tool_use_id: id, type: "tool_result", content, is_error: failed }], fields);
  }

  call(name, input, content, fields) {
    const id = `toolu_${crypto.randomUUID()}`;
    return [this.use(id, name, input), this.result(id, content, fields)];
  }

  queue(operation, fields) {
    return { type: "queue-operation", operation, timestamp: timestamp(), sessionId: this.id, ...fields };
  }

  queued(prompt, commandMode = "prompt", fields = {}) {
    return this.record("attachment", { attachment: { type: "queued_command", prompt, commandMode }, ...fields });
  }
}

const wrapped = (type, payload) => ({ timestamp: timestamp(), type, payload });
const event = (type, fields) => wrapped("event_msg", { type, ...fields });
const response = (type, fields) => wrapped("response_item", { type, ...fields });
const message = (role, text) => response("message", { role, content: [{ type: "input_text", text }] });
const completed = (type, fields) => event("item_completed", { item: { type, ...fields } });

export const codex = {
  event,
  response,
  message,
  completed,
  meta: (fields) => wrapped("session_meta", { id: Bun.randomUUIDv7(), cwd: "/shop", source: "cli", ...fields }),
  turn: (turn_id = Bun.randomUUIDv7()) => [
    event("task_started", { turn_id }),
    wrapped("turn_context", { turn_id, cwd: "/shop", model: "gpt-6" }),
  ],
  prompt: (text) => [message("user", text), event("user_message", { message: text })],
  reply: (text) => [event("agent_message", { message: text }), message("assistant", text)],
  shell: (cmd, output, code = 0, call_id = `call_${crypto.randomUUID()}`) => [
    response("function_call", { name: "exec_command", call_id, arguments: JSON.stringify({ cmd }) }),
    response("function_call_output", {
      call_id,
      output: `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
    }),
  ],
  script: (input, traces, output = "Script completed\nWall time 0.1 seconds\nOutput:\n") => {
    const call_id = `call_${crypto.randomUUID()}`;
    return [
      response("custom_tool_call", { name: "exec", call_id, input }),
      traces.map(([type, fields]) => completed(type, { id: `exec-${crypto.randomUUID()}`, ...fields })),
      response("custom_tool_call_output", { call_id, output: [{ type: "input_text", text: output }] }),
    ];
  },
  tokens: (total_tokens, last_token_usage) =>
    event("token_count", { info: { total_token_usage: { total_tokens }, last_token_usage } }),
};

export const gemini = {
  header: (fields) => ({ sessionId: crypto.randomUUID(), projectHash: "ab", startTime: timestamp(), ...fields }),
  user: (id, text, fields) => ({ id, timestamp: timestamp(), type: "user", content: [{ text }], ...fields }),
  model: (id, content, fields) => ({ id, timestamp: timestamp(), type: "gemini", content, model: "g-3", ...fields }),
  shell: (command, output, status = "success") => ({
    id: `shell_${command}`,
    name: "run_shell_command",
    args: { command },
    status,
    result: output && [{ functionResponse: { response: { output } } }],
  }),
};

export const copilot = (type, data, fields) => ({
  type,
  data,
  id: crypto.randomUUID(),
  timestamp: timestamp(),
  ...fields,
});

export const cursor = (role, ...blocks) => ({
  role,
  message: { content: blocks.map((block) => (typeof block === "string" ? { type: "text", text: block } : block)) },
});

export function estimateTokens(text) {
  const bytes = Buffer.from(text);
  return Math.ceil(spanWithin(bytes, 0, bytes.length, Infinity).cost / SCALE);
}
