import { Database } from "bun:sqlite";
import { MARCH } from "./claude-transcript.ts";

const SCHEMA = `PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS credential (value);
  CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, revert, time_created, time_updated);
  CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, time_updated, data);
  CREATE TABLE IF NOT EXISTS session_v2 (id PRIMARY KEY, parent_id, directory, title, revert, time_created, time_updated);
  CREATE TABLE IF NOT EXISTS session_message (id PRIMARY KEY, session_id, type, seq, time_updated, data);`;

export const say = (text, more) => ({ type: "text", text, ...more });

export const tool = (name, input, state) => ({
  type: "tool",
  tool: name,
  callID: `call_${name}`,
  state: { status: "completed", input, output: "", metadata: {}, ...state },
});

/** An OpenCode session in version 1's shape, which can be saved in any of its forms. Its clock moves ten seconds a message. */
export class OpenCodeSession {
  messages = [];

  constructor(directory, { id = "ses_one", at = MARCH, ...info } = {}) {
    this.info = { id, directory, title: "Cart work", version: "1.19.5", time: { created: at }, ...info };
    this.at = at;
  }

  #add(info, parts) {
    this.at += 10_000;
    const time = { created: this.at, completed: info.role === "assistant" ? this.at + 5000 : undefined };
    this.messages.push({ info: { id: `msg_${this.info.id}_${this.at}`, time, ...info }, parts });
    return this;
  }

  prompt(...parts) {
    return this.#add(
      { role: "user" },
      parts.map((part) => (part.type ? part : say(part))),
    );
  }

  respond(parts, info) {
    return this.#add({ role: "assistant", modelID: "gpt-5", tokens: { input: 100, output: 20 }, ...info }, parts);
  }

  fork(id) {
    const fork = new OpenCodeSession(this.info.directory, { id, at: this.at + 60_000 });
    fork.messages = this.messages.map(({ info, parts }) => ({ info: { ...info, id: `${info.id}_${id}` }, parts }));
    return fork;
  }

  /** Returns the path that opens it. */
  save(folder, form, name = "opencode") {
    const { id, parentID, directory, title, revert, time } = this.info;
    const messages = form.endsWith("2") ? this.messages.map(inVersion2) : this.messages;
    if (form.startsWith("export")) {
      const info = form.endsWith("2") ? { ...this.info, directory: undefined, location: { directory } } : this.info;
      return folder.write({ [`${id}.json`]: JSON.stringify({ info, messages }, null, 2) }).file(`${id}.json`);
    }
    const file = folder.sandbox.folder(`home/.local/share/${name}`).file(`${name}.db`);
    using database = new Database(file);
    database.run(SCHEMA);
    const put = (table, ...values) => database.run(`REPLACE INTO ${table} VALUES (${values.map(() => "?")})`, values);
    const row = [id, parentID, directory, title, JSON.stringify(revert), time.created, time.updated ?? time.created];
    put(form.endsWith("2") ? "session_v2" : "session", ...row);
    database.run(`DELETE FROM ${form.endsWith("2") ? "session_message" : "message"} WHERE session_id = ?`, [id]);
    for (const [index, { info, parts = [], ...rest }] of messages.entries()) {
      if (info) put("message", info.id, id, info.time.created, info.time.created, JSON.stringify(info));
      else put("session_message", rest.id, id, rest.type, index, rest.time.created, JSON.stringify(rest));
      for (const [order, part] of parts.entries()) put("part", `${info.id}_${order}`, info.id, 0, JSON.stringify(part));
    }
    return `${file}#${id}`;
  }
}

function inVersion2({ info: { role, modelID, ...info }, parts }) {
  if (role === "user") return { ...info, type: parts[0].synthetic ? "synthetic" : "user", text: parts[0].text };
  const content = parts.map(({ tool: name, callID, state, ...part }) => {
    if (!state) return part;
    const { output, error, ...rest } = state;
    const refusal = error && { type: "permission.rejected", message: error.split("feedback: ").at(-1) };
    return { ...part, name, id: callID, state: { ...rest, content: [say(output)], error: refusal } };
  });
  return { ...info, type: role, model: { id: modelID }, content };
}
