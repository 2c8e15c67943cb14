import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { MIGRATIONS } from "../../src/store/schema.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

/** A released format's fixture never changes. If a change to the schema fails these tests, it needs a migration. */
function withStore(version) {
  const sandbox = new Sandbox();
  const bytes = Bun.gunzipSync(readFileSync(`${import.meta.dir}/../fixtures/store-v${version}.db.gz`));
  sandbox.folder(sandbox.data).write({ "store.db": bytes });
  return sandbox;
}

const versions = MIGRATIONS.map((_, index) => index + 1);

test.each(versions)("a store of format %d opens whole, and takes new work", (version) => {
  const sandbox = withStore(version);
  const folder = sandbox.folder();
  expect(folder.json("show", "3f2a9c1e")).toMatchObject({
    assistant: "claude",
    repo_path: "/home/dev/shop",
    prompts: [
      { text: "Raise the timeout to 60", reply: "The timeout is now 60.", committed: true },
      { text: "添加登录功能", reply: "Added login.", committed: false },
    ],
    files_written: ["auth.ts", "config.ts", "notes.md"],
    files_read: ["config.ts"],
    bash_commands_sample: ["echo More >> notes.md"],
  });
  expect(folder.json("search", "登录").results).toHaveLength(1);
  new ClaudeSession(sandbox.repo()).prompt("Something new").write("new.ts", "export const fresh = 1;\n").stop();
  expect(folder.flush().json("stats").total).toMatchObject({ sessions: 2, prompts: 3 });
});

test.each(versions)("a store of format %d ends up with the schema of a new one", (version) => {
  const schemaOf = (sandbox) => {
    sandbox.folder().json("sessions");
    using database = new Database(`${sandbox.data}/store.db`);
    database.run("PRAGMA busy_timeout = 10000");
    return database
      .query(
        "SELECT m.type, m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2, 3",
      )
      .values();
  };
  expect(schemaOf(withStore(version))).toEqual(schemaOf(new Sandbox()));
});
