import { Database } from "bun:sqlite";
import { dirname, join } from "node:path";
import { applicationFolder } from "../../src/assistants/folders.ts";
import { MARCH } from "./claude-transcript.ts";

export const TOKEN = "sign-in-marker-of-the-person";

export const person = (text, more) => ({ type: 1, text, ...more });
export const says = (text, more) => ({ type: 2, text, ...more });
export const uses = (name, params, result = {}, more = {}) =>
  says("", {
    toolFormerData: {
      name,
      status: "completed",
      params: JSON.stringify(params),
      result: JSON.stringify(result),
      ...more,
    },
  });

/** Writes Cursor's database, with a sign-in token in it. */
export class CursorChats {
  constructor(repo, file = join(applicationFolder(repo.context(), "Cursor"), "User/globalStorage/state.vscdb")) {
    this.repo = repo;
    this.file = file;
    repo.sandbox.folder(dirname(file));
    this.run("PRAGMA journal_mode = WAL");
    for (const table of ["ItemTable", "cursorDiskKV"]) {
      this.run(`CREATE TABLE ${table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`);
      this.put("cursorAuth/accessToken", TOKEN, table);
    }
  }

  run(sql, ...values) {
    using database = new Database(this.file);
    database.run("PRAGMA busy_timeout = 10000; PRAGMA synchronous = OFF");
    database.run(sql, values);
  }

  put(key, value, table = "cursorDiskKV") {
    this.run(`INSERT INTO ${table} VALUES (?, ?)`, key, value?.constructor === Object ? JSON.stringify(value) : value);
    return key;
  }

  edit(name, before, after, more) {
    const [beforeContentId, afterContentId] = [before, after].map((text) =>
      this.put(`composer.content.${Bun.hash(text)}`, text),
    );
    return uses(
      "edit_file_v2",
      { relativeWorkspacePath: this.repo.file(name) },
      { beforeContentId, afterContentId },
      more,
    );
  }

  /** Its messages are `every` milliseconds apart. */
  chat(id, bubbles, { at = MARCH, every = 10_000, ...more } = {}) {
    for (const [index, bubble] of bubbles.entries())
      this.put(`bubbleId:${id}:b${index}`, { createdAt: new Date(at + index * every).toISOString(), ...bubble });
    this.put(`composerData:${id}`, {
      createdAt: at,
      lastUpdatedAt: at + bubbles.length * every,
      blobEncryptionKey: TOKEN,
      modelConfig: { modelName: "default" },
      workspaceIdentifier: { uri: { fsPath: this.repo.path } },
      fullConversationHeadersOnly: bubbles.map(({ type }, index) => ({ bubbleId: `b${index}`, type })),
      ...more,
    });
    return this;
  }
}
