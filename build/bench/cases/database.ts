import { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import { makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";

const SESSIONS = 1000;
const MESSAGES = 50;
const OUTPUT_BYTES = 20_000;

const SCHEMA = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
  CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
  CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created, time_updated, data);
  CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, time_updated, data);
  CREATE INDEX sessions_by_parent ON session (parent_id);
  CREATE INDEX messages_by_session ON message (session_id, time_created, id);
  CREATE INDEX parts_by_message ON part (message_id, id);`;

/** OpenCode's, with a session every four hours. Most of its size is what tools returned. */
function writeDatabase(file: string, cwd: string, sessions: number): void {
  using database = new Database(file);
  database.run(SCHEMA);
  const output = "const line = 1;\n".repeat(OUTPUT_BYTES / 16);
  const addSession = database.transaction((key: string, start: number) => {
    database.run("INSERT INTO session VALUES (?, NULL, ?, 'Look around', ?, ?)", [key, cwd, start, start + 60_000]);
    for (let index = 0; index < MESSAGES; index++) {
      const [id, at, role] = [`msg_${key}_${index}`, start + index * 1000, index % 10 ? "assistant" : "user"];
      const info = { role, time: { created: at }, tokens: { input: 100, output: 20 } };
      const state = { status: "completed", input: { filePath: `src/${index}.ts` }, output };
      const part = role === "user" ? { type: "text", text: `Explain ${id}` } : { type: "tool", tool: "read", state };
      database.run("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)", [id, key, at, JSON.stringify(info)]);
      database.run("INSERT INTO part VALUES (?1, ?1, ?2, ?3)", [id, at, JSON.stringify(part)]);
    }
  });
  for (let index = 0; index < sessions; index++)
    addSession(`ses_${index}`, Date.now() - (sessions - index) * 4 * 3_600_000);
}

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "database", 100);
  const home = bench.useHome("home-database");
  const file = bench.write(`${home}/.local/share/opencode/opencode.db`, "");
  const sessions = Math.ceil(SESSIONS * scale);
  writeDatabase(file, cwd, sessions);
  const size = `${Math.round(Bun.file(file).size / 1e6)} MB database of ${sessions} sessions`;
  const run = (...args: string[]) => ({ command: [bench.binary, ...args], cwd });

  await bench.time({ work: `First \`import\` of a ${size}`, run: run("import"), runs: 1, targetMegabytes: 300 });
  bench.exec(cwd, run("flush").command);
  await bench.time({ work: `\`import\` with nothing new in a ${size}`, run: run("import"), target: 6 });
  rmSync(home, { recursive: true });
};
