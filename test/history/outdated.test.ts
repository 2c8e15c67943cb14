import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { cleanStoredPrompt } from "../../src/assistants/stored-prompt.ts";
import { markOf, SeenItems } from "../../src/import/seen-items.ts";
import outdatedStep from "../../src/store/schema/outdated.sql" with { type: "text" };
import { Store } from "../../src/store/store.ts";
import { HOUR } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, commitAt, MARCH, rows } from "./claude-transcript.ts";

/** Makes the faults of an earlier parser, and then runs the migration. */
function age(shop, faults) {
  const store = new Store(shop.context());
  new SeenItems(store).file();
  for (const sql of [...faults, "DROP TABLE outdated", ...outdatedStep.split(/;\n(?=.|\n.)/)]) store.run(sql);
  store.close();
}

const CLEAR = "INSERT INTO prompts (session_id, at, text) VALUES (1, 1, '/clear')";
const WRAPPED = "UPDATE prompts SET text = '<ide_opened_file>a.ts</ide_opened_file>\n' || text";
const MISCOUNTED = "UPDATE activity SET input = input / 2";
const PROMPTS = "SELECT text FROM prompts ORDER BY at";
const TOKENS = "SELECT sum(input) FROM activity";

test("a session that was imported from elsewhere is read again, and stays its repository's", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const path = `${sandbox.home}/old/session.jsonl`;
  new ClaudeTranscript(sandbox, "/gone/shop", { at: MARCH, path }).prompt("Add tax").write("tax.ts", code("tax"));
  commitAt(shop.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  commitAt(shop.write({ "tax.ts": "" }), MARCH + 2 * HOUR);
  shop.json("import", path, "--repo", ".");
  age(shop, [WRAPPED, CLEAR, MISCOUNTED, "UPDATE edits SET after = NULL"]);

  sandbox.folder().json("import");
  expect([rows(shop, PROMPTS), rows(shop, TOKENS)]).toEqual([["Add tax"], [100]]);
  expect(rows(shop, "SELECT path, after FROM edits")).toEqual([["tax.ts", code("tax")]]);
  expect(shop.json("search", "tax").results).toHaveLength(1);
  expect(shop.json("import")).toMatchObject({ transcripts: { read: 0 } });
});

test("a live session keeps its hooks' records, and what was forgotten stays out", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path);
  const session = new ClaudeSession(shop, { id: transcript.id });
  for (const name of ["tax", "secret"]) {
    session.prompt(`Add ${name}`);
    transcript.prompt(`Add ${name}`, session.promptId).write(`${name}.ts`, code(name));
    session.write(`${name}.ts`, code(name)).stop("Done");
    shop.flush();
  }
  shop.json("forget", transcript.id, "--prompt", "2");
  const doubled = "INSERT INTO prompts (session_id, turn_key, at, text) SELECT 1, turn_key, at + 9, text FROM prompts";
  age(shop, [doubled, WRAPPED, CLEAR, MISCOUNTED]);

  shop.json("import");
  expect([rows(shop, PROMPTS), rows(shop, TOKENS)]).toEqual([["Add tax"], [100]]);
  expect(rows(shop, "SELECT path, open FROM edits")).toEqual([["tax.ts", 1]]);
});

test.each([
  ["has gone", (_, transcript) => rmSync(transcript.path)],
  ["may not be read", (shop) => shop.convtrack("config", "set", "enabled", "false")],
])("a session whose transcript %s loses only programs' text", (_, lose) => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH })
    .prompt("Add tax")
    .write("tax.ts", code("tax"));
  shop.json("import");
  age(shop, [WRAPPED, CLEAR]);
  lose(shop, transcript);

  shop.json("import");
  expect([PROMPTS, TOKENS, "SELECT path FROM edits"].map((sql) => rows(shop, sql))).toEqual([
    ["Add tax"],
    [100],
    ["tax.ts"],
  ]);
});

test("a stored prompt keeps its pictures when its wrapper goes", () => {
  const stored = "[image]\n\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nMatch it";
  expect(cleanStoredPrompt("codex", stored)).toBe("[image]\nMatch it");
});

test.each(["imported", "live"])("a session that was %s gains what intents need", (how) => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path);
  const session = how === "live" ? new ClaudeSession(shop, { id: transcript.id }).prompt("Add tax") : undefined;
  transcript.prompt("Add tax", session?.promptId).reply("Adding it").write("tax.ts", code("tax"));
  transcript.typedInMidTurn("rounded").append({ type: "ai-title", aiTitle: "Tax" });
  session?.write("tax.ts", code("tax"), { tool_use_id: transcript.callId }).stop();
  shop.flush().json("import");
  age(shop, [
    "DELETE FROM remarks",
    `DELETE FROM seen_items WHERE item = ${markOf(`${transcript.lines[2].uuid} step`)}`,
    "UPDATE prompts SET joins = NULL",
    "UPDATE sessions SET title = NULL",
  ]);

  shop.json("import");
  const kept = "SELECT text, (SELECT max(joins) FROM prompts), (SELECT title FROM sessions) FROM remarks";
  expect(rows(shop, kept)).toEqual([["Adding it", "correction", "Tax"]]);
});

test("a plan that was stored as a prompt is kept, though its transcript is gone", () => {
  const shop = new Sandbox().repo();
  new ClaudeSession(shop).prompt("Go").stop();
  const [plan, maker] = ["# Round tax\n\nPer line.", crypto.randomUUID()];
  const ending = `If you need specific details from before exiting plan mode, read the full transcript at: /a/${maker}.jsonl`;
  age(shop.flush(), [`UPDATE prompts SET text = 'Implement the following plan:\n\n${plan}\n\n${ending}'`]);
  shop.json("import");
  expect(rows(shop, PROMPTS)).toEqual(["Implement the following plan: Round tax"]);
  expect(rows(shop, "SELECT text, continues FROM remarks, sessions")).toEqual([[plan, maker]]);
});

test("imported prompts that shared a time are told apart, though hooks saw later ones", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH });
  for (const name of ["tax", "tips"]) transcript.prompt(`Add ${name}`).write(`${name}.ts`, code(name));
  shop.json("import");
  age(shop, [`UPDATE prompts SET at = ${MARCH}`]);
  new ClaudeSession(shop, { id: transcript.id }).prompt("Add fees").stop();
  commitAt(shop.flush().write({ "tax.ts": code("tax"), "tips.ts": code("tips") }), MARCH + HOUR);

  shop.json("import");
  expect(rows(shop, PROMPTS)).toEqual(["Add tax", "Add tips", "Add fees"]);
  for (const name of ["tax", "tips"]) expect(shop.json("why", `${name}.ts:1`).ai.prompt).toBe(`Add ${name}`);
});
