import { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { applicationFolder } from "../../../src/assistants/folders.ts";
import { makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";

const CHATS = 1000;
const BUBBLES = 100;
/** Most of a real row is the state of the chat view. */
const CHAT_BYTES = 100_000;
const BUBBLE_BYTES = 9000;

function writeChat(put: (key: string, value: object) => void, id: string, cwd: string, at: number): void {
  const headers = Array.from({ length: BUBBLES }, (_, index) => ({
    bubbleId: crypto.randomUUID(),
    type: index % 20 ? 2 : 1,
  }));
  for (const [index, { bubbleId, type }] of headers.entries()) {
    const toolFormerData = { name: "read_file_v2", status: "completed", params: `{"targetFile":"src/${index}.ts"}` };
    const content = type === 1 ? { text: `Explain part ${index} of ${id}` } : { toolFormerData };
    const createdAt = new Date(at + index * 1000).toISOString();
    put(`bubbleId:${id}:${bubbleId}`, { type, createdAt, ...content, view: "x".repeat(BUBBLE_BYTES) });
  }
  put(`composerData:${id}`, {
    view: "x".repeat(CHAT_BYTES),
    fullConversationHeadersOnly: headers,
    workspaceIdentifier: { uri: { fsPath: cwd } },
    createdAt: at,
    lastUpdatedAt: at + BUBBLES * 1000,
  });
}

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "cursor", 100);
  const home = bench.useHome("home-cursor");
  const file = bench.write(join(applicationFolder(bench.context(cwd), "Cursor"), "User/globalStorage/state.vscdb"), "");
  using database = new Database(file);
  database.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  database.run("CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)");
  const put = (key: string, value: object) =>
    void database.run("INSERT INTO cursorDiskKV VALUES (?, ?)", [key, JSON.stringify(value)]);
  const chats = Math.ceil(CHATS * scale);
  for (let index = 0; index < chats; index++) {
    const id = crypto.randomUUID();
    database.transaction(writeChat)(put, id, cwd, Date.now() - (chats - index) * 4 * 3_600_000);
    if (index % 4 === 0) bench.write(`${home}/.cursor/projects/shop/agent-transcripts/${id}/${id}.jsonl`, "{}\n");
  }
  const size = `${Math.round(Bun.file(file).size / 1e6)} MB Cursor database of ${chats} chats`;
  const run = { command: [bench.binary, "import"], cwd };

  await bench.time({ work: `First \`import\` of a ${size}`, run, runs: 1, targetMegabytes: 300 });
  bench.exec(cwd, [bench.binary, "flush"]);
  const prepare = () => put(`agentKv:blob:${crypto.randomUUID()}`, {});
  await bench.time({
    work: `\`import\` after only other keys changed in a ${size}`,
    run: { ...run, prepare },
    target: 6,
  });
  const read = [bench.binary, "read", "--user", "--assistant", "--tools", "--last", "50"];
  await bench.time({ work: `\`read --last 50\` of the latest in a ${size}`, run: { command: read, cwd }, target: 4 });
  rmSync(home, { recursive: true });
};
