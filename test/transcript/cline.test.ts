import { expect, test } from "bun:test";
import { toCall } from "../../src/assistants/cline/tools.ts";
import { shortId } from "../../src/text/short-id.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { itemsAt, ofType, outline, saved } from "./records.ts";

const say = (role, text, more) => ({ role, content: [{ type: "text", text }], ...more });
const typed = (words, mode = "act") => say("user", `<user_input mode="${mode}">${words}</user_input>`);
const call = (name, input, content, more) => [
  { role: "assistant", content: [{ type: "tool_use", id: name, name, input }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: name, content, ...more }] },
];

function conversation(messages, manifest = {}) {
  const id = crypto.randomUUID();
  const numbered = messages.flat().map((message, index) => ({ id: `m${index}`, ts: 1000 + index, ...message }));
  saved(JSON.stringify({ cwd: "/shop", interactive: true, ...manifest }), `${id}/${id}.json`);
  const document = { version: 1, updated_at: "2026-06-01T00:00:00Z", agent: "lead", sessionId: id, messages: numbered };
  return saved(JSON.stringify(document, null, 2), `${id}/${id}.messages.json`);
}

const promptsOf = async (...given) => ofType(await itemsAt(conversation(...given)), "prompt");

test("Cline's own messages are no prompts", async () => {
  const prompts = await promptsOf([
    typed("<mode_notice>The user switched from plan mode to act mode.</mode_notice>\nKeep <b>this</b>"),
    say("user", "Go on", { metadata: { displayRole: "system" } }),
    say("user", "You are looping", { metadata: { kind: "loop_detection_notice" } }),
    typed("[TASK RESUMPTION] Please continue"),
    typed('<user_command slash="team">spawn a team of agents for the following task: tidy up</user_command>'),
  ]);
  expect(prompts.map(({ text }) => text)).toEqual(["Keep <b>this</b>", "/team tidy up"]);
});

test("a switch to act mode approves the plan that closed the last turn", async () => {
  const plan = "# Round the total\n\n1. Use cents";
  const prompts = await promptsOf([
    [typed("How?", "plan"), say("assistant", plan), typed("Do it", "plan")],
    call("switch_to_act_mode", {}, "Switched"),
    typed("The user approved switching to act mode. Continue with the approved plan now."),
  ]);
  expect(prompts.at(-1)).toMatchObject({ text: "Implement the following plan: Round the total", plan });
});

test("answers and refusals are the person's, unless nobody was there", async () => {
  const error =
    "The user denied this edit. The user provided the following feedback:\n<feedback>\nNot there\n</feedback>";
  const asked = call("ask_question", { question: "Which rate?" }, "Flat");
  const prompts = await promptsOf([
    asked,
    call("editor", { path: "a" }, JSON.stringify({ error }), { is_error: true }),
  ]);
  expect(prompts.map(({ text }) => text)).toEqual(["Flat (asked: Which rate?)", "Not there"]);
  expect(await promptsOf([asked], { interactive: false })).toEqual([]);
});

test("a report says whether a call failed, and input leaves out the cache", async () => {
  const metrics = { inputTokens: 100, outputTokens: 5, cacheReadTokens: 60, cacheWriteTokens: 10 };
  const items = await itemsAt(
    conversation([
      call("editor", { path: "a", old_text: "x" }, JSON.stringify({ result: "", error: "Not found", success: false })),
      call("run_commands", { commands: ["ls"] }, [{ result: "a.js", success: true }]),
      say("assistant", "Done", { metrics, modelInfo: { id: "m1" } }),
    ]),
  );
  expect(outline(items)).toEqual(["editor a => failed Not found", "run_commands ls => a.js", "reply: Done"]);
  expect(items.at(-1)).toMatchObject({ model: "m1", usage: { input: 30, output: 5, cacheRead: 60, cacheWrite: 10 } });
});

test("the file beside it gives the folder, the branch and a fork's parent", async () => {
  const metadata = { git: { branch: "cart" }, fork: { forkedFromSessionId: "p1" } };
  const transcript = await openTranscript(conversation([], { metadata }));
  expect(transcript).toMatchObject({ assistant: "cline", cwd: "/shop", branch: "cart", forkOf: "p1" });
});

test.each([
  ["ls", "ls"],
  [{ command: "ls" }, "ls"],
  [{ commands: "ls" }, "ls"],
  [{ command: "git", args: ["commit", "-m", "It's done"] }, `git commit -m 'It'\\''s done'`],
  [{ commands: ["cd a && make", "touch b"] }, "(\ncd a && make\n)\ntouch b"],
])("commands may be given as %j", (input, line) => {
  expect(toCall("run_commands", input, [], false).target).toBe(line);
});

test.each([
  [{}, "File created successfully at: a", { type: "write", before: "", after: "new" }],
  [{ insert_line: 2 }, "Inserted content at line 2 in a.", { type: "replace", before: "", after: "new" }],
  [
    { old_text: "old" },
    "Edited a\n```diff\n-2: let old\n+2: let new\n```",
    { after: expect.stringMatching(/^let new/) },
  ],
  [
    { old_text: "old" },
    "Edited a\n```diff\n-2: x\n... diff truncated (1 more) ...\n```",
    { before: "old", after: "new" },
  ],
])("the editor's %j is read by its report", (input, result, edit) => {
  const { edits } = toCall("editor", { path: "a", new_text: "new", ...input }, { result, success: true }, false);
  expect(edits).toMatchObject([edit]);
});

test("an id that begins with the time is not cut to that", () => {
  expect(shortId("1780272000000_6n4jb")).toBe("1780272000000_6n4jb");
});
