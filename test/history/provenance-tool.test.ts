import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, MARCH, rows } from "./claude-transcript.ts";

function start() {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const folder = sandbox.folder(`${sandbox.home}/.claude/provenance`);
  const database = new Database(folder.file("provenance.db"));
  database.run(`PRAGMA journal_mode = WAL;
    CREATE TABLE prompts (prompt_id, session_id, repo_path, branch_name, cwd, prompt_text, timestamp, committed, commit_hash);
    CREATE TABLE prompt_repos (prompt_id, repo_path, branch_name)`);
  const add = (session, seconds, text, commit = null) => {
    const time = new Date(MARCH + seconds * 1000).toISOString().replace("Z", "123+00:00");
    const values = [text, session, shop.path, "main", shop.path, text, time, Number(Boolean(commit)), commit];
    database.run("INSERT INTO prompts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values);
  };
  return { sandbox, shop, folder, database, add };
}

test("takes in its prompts, their commits and their repositories, and makes none pending", () => {
  const { sandbox, shop, database, add } = start();
  const api = sandbox.repo("api");
  const head = shop.git("rev-parse", "HEAD");
  add("s1", 0, "Fix the login", head);
  add("s1", 60, "<task-notification>\n<status>done</status></task-notification>");
  add("s1", 90, "Fix the api");
  database.run("INSERT INTO prompt_repos VALUES ('Fix the api', ?, 'main')", [api.path]);
  expect(shop.json("import")).toMatchObject({ sessions: 1, prompts: 2 });
  expect(rows(shop, "SELECT text, commit_id FROM prompts LEFT JOIN carried ON prompt_id = id")).toEqual([
    ["Fix the login", head],
    ["Fix the api", null],
  ]);
  expect(rows(shop, "SELECT count(*) FROM pending")).toEqual([0]);
  expect(api.json("search", "api").results).toHaveLength(1);

  shop.json("forget", "s1", "--prompt", "1");
  add("s1", 200, "One more");
  expect(shop.json("import").prompts).toBe(1);
  expect(rows(shop, "SELECT text FROM prompts")).toEqual(["Fix the api", "One more"]);
});

test.each(["before", "with"])("a prompt is stored once when the database comes %s the transcript", (when) => {
  const { sandbox, shop, add } = start();
  add("s1", 9, "Add tax");
  if (when === "before") shop.json("import");
  new ClaudeTranscript(sandbox, shop.path, { id: "s1", at: MARCH }).prompt("Add tax").write("tax.ts", code("tax"));
  shop.json("import");
  expect(rows(shop, "SELECT text, path FROM prompts LEFT JOIN edits ON prompt_id = prompts.id")).toEqual([
    ["Add tax", "tax.ts"],
  ]);
});

test("copies its settings, but not over the user's own", () => {
  const { sandbox, shop, folder } = start();
  const settings = { verbose_threshold: 9, batch_window_minutes: 10, max_prompt_lines: 7 };
  folder.write({ "../simple-ai-provenance-config.json": JSON.stringify({ settings }) });
  sandbox.configure({ maxPromptLines: 20 });
  expect(shop.json("import").settings).toEqual(["verboseThreshold"]);
  expect(JSON.parse(shop.read(`${sandbox.home}/.config/convtrack/config.json`))).toEqual({
    maxPromptLines: 20,
    verboseThreshold: 9,
  });
});

test("reports a damaged database, and still takes in the transcripts", () => {
  const { sandbox, shop, folder, database } = start();
  database.close();
  folder.write({ "provenance.db": "no database".repeat(100) });
  new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("Add tax");
  const { status, stdout, stderr } = shop.convtrack("import");
  expect([status, stdout]).toEqual([1, expect.stringContaining("Imported 1 prompt")]);
  expect(stderr).toContain("provenance.db cannot be read");
});
