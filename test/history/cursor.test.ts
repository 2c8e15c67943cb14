import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DAY, HOUR } from "../../src/text/format.ts";
import { CONFIG, query, shop } from "../support/shop.ts";
import { cursor, jsonl } from "../transcript/records.ts";
import { code, commitAt, MARCH, rows } from "./claude-transcript.ts";
import { CursorChats, person, says, TOKEN, uses } from "./cursor-chats.ts";

function start() {
  const { repo, sandbox } = shop();
  return { repo, sandbox, chats: new CursorChats(repo) };
}

const PROMPTS = "SELECT text FROM prompts ORDER BY at";
const counts = (repo) =>
  ["sessions", "prompts", "calls", "edits"].map((table) => rows(repo, `SELECT count(*) FROM ${table}`)[0]);

function writeJsonl(repo, name, records) {
  const path = join(
    repo.sandbox.home,
    ".cursor/projects",
    repo.path.slice(1).replace(/\W+/g, "-"),
    "agent-transcripts",
    name,
  );
  repo.write({ [path]: jsonl(records) });
  return path;
}

test("a chat gives its times, model, title, tasks and only the lines that it changed", () => {
  const { repo, chats } = start();
  const after = CONFIG + code("shipping");
  chats.chat(
    "c1",
    [
      person("Add a shipping total to the config", { modelInfo: { modelName: "composer-2" } }),
      says("", { thinking: { text: "Hidden musing" } }),
      uses("todo_write", { merge: true }, { finalTodos: [{ content: "Write the total", status: "in_progress" }] }),
      says("Adding it below the settings."),
      chats.edit("config.ts", CONFIG, after),
      chats.edit("notes.md", "Notes\n", code("refused"), { userDecision: "rejected" }),
      uses("run_terminal_command_v2", { command: "bun test", cwd: "" }, { output: "1 fail", exitCode: 1 }),
      says("Added."),
    ],
    { name: "Shipping total" },
  );
  commitAt(repo.write({ "config.ts": after, "notes.md": code("refused") }), MARCH + HOUR);
  expect(repo.json("import")).toMatchObject({ sessions: 1, prompts: 1, edits: 1, failures: [] });
  expect(
    query(repo, "SELECT at, prompts.model, reply, title FROM prompts JOIN sessions ON sessions.id = session_id"),
  ).toEqual([{ at: MARCH, model: "composer-2", reply: "Added.", title: "Shipping total" }]);
  expect(rows(repo, "SELECT text FROM remarks ORDER BY at")).toEqual([
    "Write the total",
    "Adding it below the settings.",
  ]);
  expect(repo.json("blame", "config.ts").lines.map(({ ai }) => ai?.assistant)).toEqual([
    undefined,
    undefined,
    ...Array(4).fill("cursor"),
  ]);
  const shown = repo.convtrack("read", "--user", "--assistant", "--tools").stdout;
  for (const words of ["Add a shipping total", "function shipping", "1 fail"]) expect(shown).toContain(words);
  expect(shown).not.toContain("retries");
  chats.put("agentKv:blob:1", "unrelated");
  expect(repo.json("import").transcripts).toMatchObject({ found: 1, read: 0 });
});

test("answers and an approved plan are kept", () => {
  const { repo, chats } = start();
  const options = [
    { id: "a", label: "Flat" },
    { id: "b", label: "By weight" },
  ];
  chats.chat("c1", [
    person("Plan the shipping rates"),
    uses(
      "ask_question",
      { questions: [{ id: "q", prompt: "Which rate?", options }] },
      { answers: [{ questionId: "q", selectedOptionIds: ["a"] }] },
    ),
    uses("create_plan", { plan: "# Flat rates\nOne price." }),
    person("Flat rates\n\nImplement the plan as specified, it is attached for your reference."),
  ]);
  repo.json("import");
  expect(rows(repo, "SELECT text FROM prompts WHERE joins = 'answer'")).toEqual(["Flat (asked: Which rate?)"]);
  expect(rows(repo, "SELECT text FROM remarks WHERE kind = 'plan'")).toEqual(["# Flat rates\nOne price."]);
});

describe("a chat that is in both forms", () => {
  function both() {
    const world = start();
    const { repo, chats } = world;
    const write = (name) => ({
      type: "tool_use",
      name: "Write",
      input: { path: repo.file(`${name}.ts`), contents: code(name) },
    });
    const names = ["first", "second"];
    const records = names.flatMap((name) => [
      cursor("user", "<user_query>\nGo on\n</user_query>"),
      cursor("assistant", "Writing.", write(name)),
    ]);
    const bubbles = names.flatMap((name) => [
      person("Go on"),
      says("Writing."),
      chats.edit(`${name}.ts`, "", code(name)),
    ]);
    return {
      ...world,
      bubbles,
      file: () => writeJsonl(repo, "c1/c1.jsonl", records),
      database: () => chats.chat("c1", bubbles, { name: "Two files" }),
    };
  }

  test.each(["file database import", "file import database import", "database import file gone import"])(
    "counts once: %s",
    (order) => {
      const world = both();
      const steps = {
        ...world,
        import: () => world.repo.json("import"),
        gone: () => world.chats.run("DELETE FROM cursorDiskKV"),
      };
      for (const step of order.split(" ")) steps[step]();
      expect(counts(world.repo)).toEqual([1, 2, 2, 2]);
      expect(rows(world.repo, "SELECT count(*) || title FROM remarks, sessions")).toEqual(["2Two files"]);
      if (!order.startsWith("file import")) expect(rows(world.repo, "SELECT min(at) FROM prompts")).toEqual([MARCH]);
    },
  );

  test("is not credited with an edit that only the database knows to have failed", () => {
    const { repo, chats, bubbles, file } = both();
    file();
    chats.chat("c1", bubbles.with(-1, chats.edit("second.ts", "", code("second"), { status: "error" })));
    expect(repo.json("import")).toMatchObject({ transcripts: { found: 1 }, edits: 1 });
  });

  test("is read from the file while the database has no message of it", () => {
    const { repo, chats, file } = both();
    file();
    chats.chat("c1", []);
    expect(repo.json("import")).toMatchObject({ prompts: 2, failures: [] });
  });

  test("goes on from its last turn, even with the same words again", () => {
    const { repo, chats, bubbles, database } = both();
    database();
    repo.json("import");
    chats.chat("c1", [...bubbles, person("Go on"), chats.edit("third.ts", "", code("third"))]);
    expect(repo.json("import")).toMatchObject({ prompts: 1, edits: 1 });
    expect(counts(repo)).toEqual([1, 3, 3, 3]);
  });

  test("keeps out a forgotten turn that was stored under a guessed time and an earlier id", () => {
    const { repo, chats } = start();
    const path = writeJsonl(repo, "c1/c1.jsonl", [cursor("user", "Keep this"), cursor("user", "Private words")]);
    repo.json("import");
    expect(repo.convtrack("forget", "c1", "--prompt", "2").status).toBe(0);
    using store = new Database(`${repo.flush().sandbox.data}/store.db`);
    store.run("PRAGMA busy_timeout = 10000; DELETE FROM seen_items; DELETE FROM seen_journal");
    repo.write({ [path]: null });
    chats.chat("c1", [person("Keep this"), person("Private words")]);
    repo.json("import");
    expect(rows(repo, PROMPTS)).toEqual(["Keep this"]);
  });
});

test("a turn that hooks recorded gets its title and steps from the database, and nothing twice", () => {
  const { repo, chats } = start();
  const transcript_path = writeJsonl(repo, "c1/c1.jsonl", [cursor("user", "Add a total")]);
  const common = { conversation_id: "c1", generation_id: "g", workspace_roots: [repo.path], transcript_path };
  const send = (event, more) =>
    repo.convtrack("hook", event, "--from", "cursor", { input: JSON.stringify({ ...common, ...more }) });
  send("beforeSubmitPrompt", { prompt: "Add a total" });
  const at = Date.now();
  repo.write({ "total.ts": code("total") });
  send("afterFileEdit", { file_path: repo.file("total.ts"), edits: [{ old_string: "", new_string: code("total") }] });
  chats.chat("c1", [person("Add a total"), says("Writing it."), chats.edit("total.ts", "", code("total"))], {
    at,
    every: 1,
    name: "Total",
  });
  send("stop");
  repo.flush();
  expect(rows(repo, "SELECT title || ': ' || text FROM sessions, remarks")).toEqual(["Total: Writing it."]);
  expect(repo.json("import")).toMatchObject({ prompts: 0, edits: 0 });
  expect(counts(repo)).toEqual([1, 1, 1, 1]);
});

test("subagents' work goes to the prompt that started them, and a fork adds only its own turns", () => {
  const { repo, chats } = start();
  const turn = [person("Add both totals"), uses("task_v2", { description: "Totals" })];
  chats.chat("c1", turn, { subagentComposerIds: ["sub", "task-1"] });
  const child = (id, name, more) =>
    chats.chat(id, [person("A brief"), chats.edit(`${name}.ts`, "", code(name))], {
      at: MARCH + 20_000,
      workspaceIdentifier: undefined,
      ...more,
    });
  child("sub", "net", { subagentInfo: { parentComposerId: "c1" }, subagentComposerIds: ["deep"] });
  child("deep", "gross", { subagentInfo: { parentComposerId: "sub" } });
  child("task-1", "tax");
  chats.chat("fork", [...turn, person("Try another way", { createdAt: new Date(MARCH + DAY).toISOString() })], {
    createdAt: MARCH + HOUR,
  });
  repo.json("import");
  expect(rows(repo, PROMPTS)).toEqual(["Add both totals", "Try another way"]);
  expect(rows(repo, "SELECT path FROM edits WHERE prompt_id = 1 ORDER BY 1")).toEqual(["gross.ts", "net.ts", "tax.ts"]);
  expect(repo.convtrack("read", "c1", "--tools", "--subagents").stdout).toContain("gross.ts");
});

test("an old chat is placed by its window's list, and its edits are read from their diffs", () => {
  const { repo, chats } = start();
  const window = join(chats.file, "../../workspaceStorage/w");
  new CursorChats(repo, join(window, "state.vscdb")).put(
    "composer.composerData",
    { allComposers: [{ composerId: "old" }] },
    "ItemTable",
  );
  repo.write({ [join(window, "workspace.json")]: JSON.stringify({ folder: pathToFileURL(repo.path) }) });
  const diff = { chunks: [{ diffString: "  kept\n- old line\n+ new line" }] };
  const conversation = [person("Swap the line"), uses("edit_file", { relativeWorkspacePath: "notes.md" }, { diff })];
  chats.put("composerData:old", Buffer.from(JSON.stringify({ createdAt: MARCH, conversation })));
  repo.json("import");
  expect(query(repo, "SELECT path, before, after FROM edits")).toEqual([
    { path: "notes.md", before: "kept\nold line\n", after: "kept\nnew line\n" },
  ]);
});

test("damaged, unlisted and withdrawn rows lose nothing else", () => {
  const { repo, chats } = start();
  chats.chat("c1", [person("First"), says("Damaged"), says("Gone"), person("Second")]);
  chats.put("bubbleId:c1:b1", "{cut off");
  chats.put("bubbleId:c1:b2", null);
  chats.put("bubbleId:c1:old", person("Taken back", { createdAt: new Date(MARCH + 1).toISOString() }));
  chats.put("bubbleId:c1:new", person("Not listed yet", { createdAt: new Date(MARCH + HOUR).toISOString() }));
  for (const [key, value] of [
    ["null", null],
    ["cut", "{"],
    ["list", "[]"],
  ])
    chats.put(`composerData:${key}`, value);
  expect(repo.json("import")).toMatchObject({ transcripts: { bad_lines: 1 }, failures: [] });
  expect(rows(repo, PROMPTS)).toEqual(["First", "Second", "Not listed yet"]);
});

test("a database that cannot be read is reported, and the files are still imported", () => {
  const { repo, chats } = start();
  writeFileSync(chats.file, "not a database, though it is long enough to have a header");
  writeJsonl(repo, "c1/c1.jsonl", [cursor("user", "Hello")]);
  expect(repo.convtrack("import").stderr).toContain("state.vscdb cannot be read");
  expect(rows(repo, PROMPTS)).toEqual(["Hello"]);
});

test("the database is not changed or copied, and its credentials are not read even if a row names them", () => {
  const { repo, chats, sandbox } = start();
  const ids = { beforeContentId: "cursorAuth/accessToken", afterContentId: "cursorAuth/accessToken" };
  chats.chat("c1", [person("Edit the notes"), uses("edit_file_v2", { relativeWorkspacePath: "notes.md" }, ids)]);
  const before = readFileSync(chats.file);
  expect(repo.json("import").prompts).toBe(1);
  expect(repo.flush().convtrack("read", chats.file, "--user", "--tools").stdout).not.toContain(TOKEN);
  expect(readFileSync(chats.file).equals(before)).toBe(true);
  expect(repo.exec(["grep", "-rl", TOKEN, sandbox.root]).stdout).toBe(`${chats.file}\n`);
});
