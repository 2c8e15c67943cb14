import { describe, expect, test } from "bun:test";
import { rmSync, utimesSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { applicationFolder } from "../../src/assistants/folders.ts";
import { DAY, HOUR } from "../../src/text/format.ts";
import { Sandbox } from "../support/sandbox.ts";
import { cursor, jsonl, codex as x } from "../transcript/records.ts";
import { ClaudeTranscript, code, commitAt, MARCH, rows } from "./claude-transcript.ts";

function start() {
  const sandbox = new Sandbox();
  return { sandbox, shop: sandbox.repo(), home: sandbox.folder(sandbox.home) };
}

const PROMPTS = "SELECT assistant || ': ' || text FROM prompts JOIN sessions ON sessions.id = session_id ORDER BY 1";

describe("a conversation that Codex imported", () => {
  function copy({ home, shop }, words, ...later) {
    const meta = x.meta({ cwd: shop.path });
    const copied = [
      x.turn("external-import-turn-1"),
      x.prompt(words),
      x.reply("Done"),
      x.reply("<EXTERNAL SESSION IMPORTED>"),
    ];
    home.write({ [`.codex/sessions/rollout-${meta.payload.id}.jsonl`]: jsonl([meta, copied, later]) });
    return meta.payload.id;
  }

  test.each(["is beside it", "was imported and deleted"])("adds only its own turns if the original %s", (fate) => {
    const world = start();
    const { sandbox, shop, home } = world;
    const original = new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("Explain vouchers").reply("Done");
    if (fate !== "is beside it") {
      shop.json("import");
      rmSync(original.path);
    }
    const imported_thread_id = copy(world, "Explain vouchers", x.turn(), x.prompt("Now change them"));
    const records = [{ source_path: original.path, imported_thread_id }];
    home.write({ ".codex/external_agent_session_imports.json": JSON.stringify({ records }) });
    shop.json("import");
    expect(rows(shop, PROMPTS)).toEqual(["claude: Explain vouchers", "codex: Now change them"]);
  });

  test("is kept if it is the only copy, though all such have the same turn ids", () => {
    const world = start();
    for (const words of ["Explain vouchers", "Explain zones"]) copy(world, words);
    world.shop.json("import");
    expect(rows(world.shop, PROMPTS)).toEqual(["codex: Explain vouchers", "codex: Explain zones"]);
    expect(rows(world.shop, "SELECT DISTINCT reply FROM prompts")).toEqual(["Done"]);
  });
});

test("VS Code's chats are found in windows with several folders or none", () => {
  const { sandbox, shop } = start();
  const chat = (text) =>
    jsonl([{ kind: 0, v: { sessionId: text, requests: [{ message: { text }, timestamp: MARCH }] } }]);
  const saved = sandbox
    .folder(sandbox.root)
    .write({ "all.code-workspace": '{ // Both\n"folders": [{ "path": "shop" },] }', broken: "{" });
  const naming = (name) => JSON.stringify({ workspace: pathToFileURL(saved.file(name)) });
  sandbox.folder(`${applicationFolder(shop.context(), "Code")}/User`).write({
    "workspaceStorage/a/workspace.json": naming("all.code-workspace"),
    "workspaceStorage/a/chatSessions/1.jsonl": chat("several"),
    "workspaceStorage/b/workspace.json": naming("broken"),
    "workspaceStorage/b/chatSessions/2.jsonl": chat("broken"),
    "globalStorage/emptyWindowChatSessions/3.jsonl": chat("none"),
  });
  shop.json("import");
  expect(rows(shop, PROMPTS)).toEqual(["vscode: broken", "vscode: none", "vscode: several"]);
  expect(shop.json("sessions").sessions.map((each) => each.session_id)).toEqual(["several"]);
});

describe("a transcript with no times", () => {
  const use = (name, input) => cursor("assistant", { type: "tool_use", name, input });
  const write = (shop, name, contents = code(name)) => use("Write", { path: shop.file(`${name}.ts`), contents });
  const promptAt = (shop, file, line = 1) => shop.json("blame", file).lines[line].ai?.prompt;

  function importWritten({ home, shop }, records, at) {
    const path = home.write({ "chat.jsonl": jsonl(records) }).file("chat.jsonl");
    utimesSync(path, at / 1000, at / 1000);
    shop.json("import", path, "--repo", shop.path);
  }

  test.each([
    ["before", MARCH - HOUR],
    ["between", MARCH + HOUR],
    ["long after", MARCH + 120 * DAY],
  ])("credits each prompt with its lines, if its file is from %s the commits", (_, at) => {
    const world = start();
    const { shop } = world;
    for (const [index, name] of ["tax", "tips"].entries())
      commitAt(shop.write({ [`${name}.ts`]: code(name) }), MARCH + index * DAY);
    importWritten(
      world,
      ["tax", "tips"].map((name) => [cursor("user", `Add ${name}`), write(shop, name)]),
      at,
    );
    expect([promptAt(shop, "tax.ts"), promptAt(shop, "tips.ts")]).toEqual(["Add tax", "Add tips"]);
  });

  test.each(["committed", "left on disk", "thrown away"])(
    "credits no line that a rewrite only kept, when it was %s",
    (fate) => {
      const world = start();
      const { shop } = world;
      const rewritten = `${code("tax")}export const taxIsIncluded = true;\n`;
      commitAt(shop.write({ "tax.ts": code("tax") }), MARCH);
      if (fate !== "thrown away") shop.write({ "tax.ts": rewritten });
      if (fate === "committed") commitAt(shop, MARCH + HOUR);
      const read = fate === "thrown away" ? use("Read", { path: shop.file("tax.ts") }) : [];
      importWritten(world, [cursor("user", "Include it"), read, write(shop, "tax", rewritten)], MARCH + DAY);
      expect(promptAt(shop, "tax.ts")).toBeUndefined();
      if (fate === "committed") expect(promptAt(shop, "tax.ts", 4)).toBe("Include it");
    },
  );
});
