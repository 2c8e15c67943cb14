import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { importHistory } from "../../src/import/import.ts";
import { Store } from "../../src/store/store.ts";
import { HOUR } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, MARCH, rows } from "./claude-transcript.ts";

/** A session that fires its hooks and writes its transcript. */
function start(options) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, options);
  const session = new ClaudeSession(shop, { id: transcript.id });
  function turn(text, file, during = () => {}) {
    session.prompt(text);
    transcript.prompt(text, session.promptId).write(`${file}.ts`, code(file));
    session.write(`${file}.ts`, code(file));
    during();
    transcript.reply(`Wrote ${file}`);
    session.stop(`Wrote ${file}`);
    shop.flush();
  }
  return { shop, transcript, session, turn };
}

const TURNS = "SELECT text, path FROM prompts LEFT JOIN edits ON prompt_id = prompts.id ORDER BY prompts.at";

test("adds tokens and how the session was run, and doubles nothing, nor does an import", () => {
  const { shop, turn } = start({ fields: { entrypoint: "sdk-cli" } });
  turn("again", "tax");
  turn("again", "tips");
  expect(shop.json("import")).toMatchObject({ prompts: 0, edits: 0 });
  expect(rows(shop, TURNS)).toEqual([
    ["again", "tax.ts"],
    ["again", "tips.ts"],
  ]);
  expect(rows(shop, "SELECT automated, origin, (SELECT count(*) FROM calls) FROM sessions")).toEqual([[1, "hook", 2]]);
  expect(shop.json("stats").by_model).toMatchObject([{ model: "claude-opus-5-6", prompts: 2, input_tokens: 400 }]);
});

test("a prompt typed in mid-turn waits for the commit, once", () => {
  const { shop, transcript, session, turn } = start();
  turn("Add tax", "tax", () => transcript.typedInMidTurn("and round it"));
  turn("Add tips", "tips", () => {
    session.send("UserPromptSubmit", { prompt: "ten percent" });
    transcript.typedInMidTurn("ten percent");
  });
  const pending = "SELECT text FROM pending JOIN prompts ON id = prompt_id ORDER BY at";
  expect(rows(shop, pending)).toEqual(["Add tax", "and round it", "Add tips", "ten percent"]);
});

test("takes lines that were written after the turn's hook, and keeps the hook's reply meanwhile", () => {
  const { shop, transcript, session } = start();
  session.prompt("Explain");
  transcript.prompt("Explain", session.promptId).reply("Let me look");
  session.stop("It is a cache");
  shop.flush();
  expect(rows(shop, "SELECT reply FROM prompts")).toEqual(["It is a cache"]);
  transcript.reply("It is a cache");
  session.end();
  expect(shop.flush().json("stats").total.output_tokens).toBe(20);
});

test("gives the reply when hooks have none, and a later one when that is written", () => {
  const { shop, transcript, session } = start();
  session.prompt("Explain");
  transcript.prompt("Explain", session.promptId).reply("Let me look");
  session.send("Stop");
  expect(rows(shop.flush(), "SELECT reply FROM prompts")).toEqual(["Let me look"]);
  transcript.reply("It is a cache");
  session.end();
  expect(rows(shop.flush(), "SELECT reply FROM prompts")).toEqual(["It is a cache"]);
});

test("goes on from the last turn rather than from the start", () => {
  const { shop, transcript, turn } = start();
  turn("One", "one");
  const firstTurn = Bun.file(transcript.path).size;
  turn("Two", "two");
  expect(rows(shop, "SELECT bookmark FROM transcripts")).toEqual([expect.stringMatching(`^${firstTurn}:`)]);
});

test("turns held while recording was off stay out, even from an import", () => {
  const { shop, transcript, session, turn } = start();
  const off = (...args) => {
    session.env = { TRACKER_ENABLED: "false" };
    turn(...args);
    session.env = undefined;
  };
  off("Private opening", "opening");
  turn("Add tax", "tax");
  off("Private aside", "aside", () =>
    transcript.typedInMidTurn("Private too").subagent().prompt("Go").write("sub.ts", "x"),
  );
  turn("Add tips", "tips");
  shop.json("import");
  expect(rows(shop, "SELECT text FROM prompts")).toEqual(["Add tax", "Add tips"]);
  expect(rows(shop, "SELECT path FROM edits WHERE evidence = 'exact'")).toEqual(["tax.ts", "tips.ts"]);
  expect(shop.json("stats").total.input_tokens).toBe(400);
});

test("leaves the turns from before hooks were installed to import", () => {
  const { shop, transcript, turn } = start({ at: MARCH });
  transcript.prompt("Long ago").write("old.ts", code("old")).at = undefined;
  turn("Add tax", "tax");
  turn("Add tips", "tips");
  expect(rows(shop, "SELECT count(*) FROM prompts")).toEqual([2]);
  expect(shop.json("import")).toMatchObject({ prompts: 1, edits: 1 });
  expect(rows(shop, TURNS)[0]).toEqual(["Long ago", "old.ts"]);
  expect(rows(shop, "SELECT count(*) FROM pending")).toEqual([2]);
});

test("counts a subagent's tokens", () => {
  const { shop, transcript, turn } = start();
  turn("Add tax", "tax", () =>
    transcript.subagent().prompt("Look around").reply("Nothing", { model: "claude-haiku-5" }),
  );
  expect(shop.json("stats").by_model).toMatchObject([{ prompts: 1 }, { model: "claude-haiku-5", input_tokens: 100 }]);
  expect(rows(shop, "SELECT reply, model FROM prompts")).toEqual([["Wrote tax", "claude-opus-5-6"]]);
});

test("takes the edits of a Codex that fires no hook for them", () => {
  const shop = new Sandbox().repo();
  const id = crypto.randomUUID();
  const path = shop.file(`../rollout-${id}.jsonl`);
  const record = (type, payload) =>
    appendFileSync(path, `${JSON.stringify({ timestamp: new Date().toISOString(), type, payload })}\n`);
  const hook = (event, fields) => {
    const payload = { session_id: id, turn_id: "t1", cwd: shop.path, transcript_path: path, hook_event_name: event };
    shop.convtrack("hook", event, "--from", "codex", { input: JSON.stringify({ ...payload, ...fields }) });
    shop.flush();
  };
  const patch = (call_id, body) => {
    const input = `*** Begin Patch\n${body}\n*** End Patch`;
    record("response_item", { type: "custom_tool_call", name: "apply_patch", call_id, input });
    record("response_item", {
      type: "custom_tool_call_output",
      call_id,
      output: "Success. Updated the following files:",
    });
  };
  record("session_meta", { id, cwd: shop.path, cli_version: "0.118.0" });
  record("event_msg", { type: "task_started", turn_id: "t1" });
  hook("UserPromptSubmit", { prompt: "Add a rate" });
  record("event_msg", { type: "user_message", message: "Add a rate" });
  patch("c1", "*** Add File: rate.ts\n+export const rate = 0.19;");
  patch("c2", "*** Update File: rate.ts\n@@\n export const rate = 0.19;\n+export const reduced = 0.07;");
  shop.write({ "rate.ts": "export const rate = 0.19;\nexport const reduced = 0.07;\n" });
  hook("Stop");
  hook("SessionEnd");
  expect(rows(shop, "SELECT path, evidence, open FROM edits")).toEqual([
    ["rate.ts", "exact", 1],
    ["rate.ts", "exact", 1],
  ]);
});

test("tells apart prompts with the same words and no ids", () => {
  const { shop, transcript, session } = start();
  for (const reply of ["First", "Second", "Third"]) {
    session.send("UserPromptSubmit", { prompt: "go on" });
    transcript.prompt("go on").reply(reply);
    session.send("Stop");
    shop.flush();
  }
  expect(rows(shop, "SELECT reply FROM prompts ORDER BY at")).toEqual(["First", "Second", "Third"]);
});

test("import takes the turns that came after the hooks were removed", async () => {
  const { shop, transcript, turn } = start();
  turn("Add tax", "tax");
  transcript.prompt("Add tips").write("tips.ts", code("tips"));
  const context = { ...shop.context(), now: () => Date.now() + HOUR };
  await importHistory({ context, store: new Store(context) }, { paths: [] });
  expect(rows(shop, TURNS)).toEqual([
    ["Add tax", "tax.ts"],
    ["Add tips", "tips.ts"],
  ]);
});
