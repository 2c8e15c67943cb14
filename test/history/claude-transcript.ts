import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Store } from "../../src/store/store.ts";

export const MARCH = Date.UTC(2026, 2, 10, 9);

/** Writes a Claude Code transcript record by record. With `at`, its clock moves ten seconds a record; else it is real. */
export class ClaudeTranscript {
  lines = [];

  constructor(sandbox, cwd, { id = crypto.randomUUID(), at, path, fields } = {}) {
    Object.assign(this, { sandbox, cwd, id, at, fields });
    this.path = path ?? join(sandbox.home, ".claude/projects/-shop", `${id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(this.path, "");
  }

  record(type, fields) {
    if (this.at) this.at += 10_000;
    const [parentUuid, uuid] = [this.uuid ?? null, crypto.randomUUID()];
    const timestamp = new Date(this.at ?? Date.now()).toISOString();
    const common = { parentUuid, isSidechain: false, cwd: this.cwd, sessionId: this.id, gitBranch: "main" };
    this.uuid = uuid;
    return this.append({ ...common, type, uuid, timestamp, ...this.fields, ...fields });
  }

  append(record) {
    this.lines.push(record);
    appendFileSync(this.path, `${JSON.stringify(record)}\n`);
    return this;
  }

  prompt(content, promptId) {
    return this.record("user", { promptId, message: { role: "user", content } });
  }

  typedInMidTurn(prompt) {
    return this.record("attachment", { attachment: { type: "queued_command", commandMode: "prompt", prompt } });
  }

  /** Each response costs 100 tokens in and 10 out. */
  respond(block, { id = `msg_${crypto.randomUUID()}`, output = 10, model = "claude-opus-5-6" } = {}) {
    const usage = { input_tokens: 100, output_tokens: output, cache_read_input_tokens: 1000 };
    return this.record("assistant", { message: { id, role: "assistant", model, content: [block], usage } });
  }

  reply(text, options) {
    return this.respond({ type: "text", text }, options);
  }

  call(name, input, id = `toolu_${crypto.randomUUID()}`) {
    this.callId = id;
    return this.respond({ type: "tool_use", id, name, input });
  }

  result(toolUseResult = {}, failed = false) {
    const content = [{ type: "tool_result", tool_use_id: this.callId, content: "ok", is_error: failed }];
    return this.record("user", { message: { role: "user", content }, toolUseResult });
  }

  write(path, content) {
    const file_path = /^(\/|.:)/.test(path) ? path : `${this.cwd}/${path}`;
    return this.call("Write", { file_path, content }).result({ type: "create" });
  }

  /** A new session that begins with a copy of this one. */
  fork() {
    const fork = new ClaudeTranscript(this.sandbox, this.cwd, { at: this.at });
    for (const line of this.lines) fork.append({ ...line, sessionId: fork.id });
    return fork;
  }

  subagent(agentId = "a1") {
    const path = join(dirname(this.path), this.id, "subagents", `agent-${agentId}.jsonl`);
    const fields = { isSidechain: true, agentId };
    return new ClaudeTranscript(this.sandbox, this.cwd, { id: this.id, at: this.at, path, fields });
  }
}

/** The rows of a query on a folder's store, each as an array, or as its one value. */
export function rows(folder, sql, ...values) {
  const store = new Store(folder.context());
  const found = store.all(sql, ...values).map(Object.values);
  store.close();
  return found.map((row) => (row.length === 1 ? row[0] : row));
}

/** Lines that no other name's code shares. */
export const code = (name) =>
  `export function ${name}(order) {\n  const ${name}Total = sumOfItems(order, "${name}");\n  return roundToCents(${name}Total);\n}\n`;

export const commitAt = (repo, at, message = "Work") => {
  const date = new Date(at).toISOString();
  return repo.commit(message, { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
};
