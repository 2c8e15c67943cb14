import { expect, test } from "bun:test";
import { events } from "../../src/assistants/codex/events.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { itemsOf, jsonl, ofType, outline, saved, codex as x } from "./records.ts";

const PATCH = "*** Begin Patch\n*** Update File: a.txt\n@@\n-two\n+2\n*** End Patch\n";
const CHANGES = { "/shop/a.txt": { type: "update", unified_diff: "@@ -1,2 +1,2 @@\n one\n-two\n+2\n" } };
const APPLIED = [{ type: "replace", path: "/shop/a.txt", before: "one\ntwo\n", after: "one\n2\n" }];

test("the oldest rollouts, whose items are not wrapped", async () => {
  const user = (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const shell = (call_id, command, exit_code) => [
    { type: "function_call", name: "shell", call_id, arguments: JSON.stringify({ command }) },
    { type: "function_call_output", call_id, output: JSON.stringify({ output: "said", metadata: { exit_code } }) },
  ];
  const records = [
    { id: "old", timestamp: "2025-08-01T10:00:00Z", instructions: null, git: { branch: "fix" } },
    { record_type: "state" },
    [user("<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"), user("Fix it")],
    { type: "reasoning", summary: [{ type: "summary_text", text: "Planning" }] },
    [shell("a", ["bash", "-lc", "make"], 2), shell("b", ["apply_patch", PATCH], 0)],
  ];
  expect(await openTranscript(saved(records))).toMatchObject({ sessionKey: "old", cwd: "/shop", branch: "fix" });
  const items = await itemsOf(records);
  expect(outline(items).slice(0, 3)).toEqual(["prompt: Fix it", "thinking: Planning", "shell make => failed said"]);
  expect(items[3].call.edits).toEqual([{ type: "replace", path: "a.txt", before: "two\n", after: "2\n" }]);
});

test("each message shows once though it is stored twice, and injected text not at all", async () => {
  const items = await itemsOf([
    [x.meta(), x.turn("t1"), x.message("user", "# AGENTS.md instructions for /shop"), x.message("developer", "Rules")],
    x.prompt("# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nFix it"),
    [x.reply("Looking"), x.shell("ls", "a\n"), x.prompt("<b>And docs</b>"), x.shell("make", "no", 1), x.reply("Done")],
    x.event("task_complete", { last_agent_message: "Done" }),
    [x.turn("t2"), x.message("user", "<user_shell_command>\n<command>\npwd\n</command>\n</user_shell_command>")],
    x.message("user", "<turn_aborted>\nStopped\n</turn_aborted>"),
  ]);
  expect(outline(items)).toEqual([
    "prompt: Fix it",
    "reply: Looking",
    "exec_command ls => a\n",
    "prompt: <b>And docs</b>",
    "exec_command make => failed no",
    "reply: Done",
    "prompt: !pwd",
  ]);
  expect(items[0]).toMatchObject({ turnKey: "t1", model: "gpt-6", cwd: "/shop" });
  expect(ofType(items, "prompt").map((item) => item.queued)).toEqual([undefined, true, undefined]);
});

test("a paginated rollout's prompts come only from its completed items", async () => {
  const items = await itemsOf([
    [x.meta({ history_mode: "paginated" }), x.turn(), x.message("user", "Injected, with no tag")],
    x.completed("UserMessage", { content: [{ type: "text", text: "Go" }] }),
    x.completed("AgentMessage", { content: [{ type: "Text", text: "Done" }] }),
    x.message("user", "Injected again"),
  ]);
  expect(outline(items)).toEqual(["prompt: Go", "reply: Done"]);
});

test("in code mode the calls are what a script ran, and the script only if it holds more", async () => {
  const command = { command: ["/bin/bash", "-lc", "make"], aggregated_output: "no", exit_code: 2 };
  const items = await itemsOf([
    [x.meta(), x.turn()],
    x.script("await tools.apply_patch(p); await tools.exec_command(c)", [
      ["FileChange", { changes: CHANGES, status: "completed", stdout: "Success" }],
      ["CommandExecution", command],
    ]),
    x.script("await tools.apply_patch(p)", [["FileChange", { changes: CHANGES, status: "failed", stderr: "Denied" }]]),
    x.script("await tools.apply_patch(q)", [], "Script failed\nWall time 0 seconds\nOutput:\nNo such lines"),
    x.script("await tools.view_image(i)", []),
  ]);
  expect(outline(items)).toEqual([
    "apply_patch /shop/a.txt => Success",
    "exec_command make => failed no",
    "apply_patch /shop/a.txt => failed Denied",
    "exec - => failed No such lines",
    "exec - => ",
  ]);
  expect(items.flatMap((item) => item.call.edits)).toEqual(APPLIED);
});

test("a direct patch is one call, with the edits as they were applied, and none if it was refused", async () => {
  const patch = (call_id, output, ...between) => [
    x.response("custom_tool_call", { name: "apply_patch", call_id, input: PATCH }),
    between,
    x.response("custom_tool_call_output", { call_id, output }),
  ];
  const items = await itemsOf([
    x.meta(),
    patch("a", "Success.", x.event("patch_apply_end", { call_id: "a", success: true, changes: CHANGES })),
    patch("b", "apply_patch verification failed: no such lines"),
    patch("c", "patch rejected by user"),
    patch("d", "Something new went wrong"),
  ]);
  expect(items.map(({ call }) => [call.failed, call.edits])).toEqual([
    [false, APPLIED],
    [true, []],
    [true, []],
    [true, []],
  ]);
});

test("a repeated token count is counted once, and cached input apart", async () => {
  const last = { input_tokens: 100, cached_input_tokens: 60, output_tokens: 7 };
  const records = [x.meta(), x.event("token_count", { info: null }), x.tokens(107, last), x.tokens(107, last)];
  expect((await itemsOf(records)).map((item) => item.usage)).toEqual([
    { input: 40, output: 7, cacheRead: 60, cacheWrite: 0 },
  ]);
});

test("a fork's copied turns keep their ids, and their tokens stay the parent's", async () => {
  const parent = x.meta();
  const turn = [x.turn(), x.prompt("First"), x.shell("ls", "a"), x.tokens(5, { output_tokens: 5 })];
  const fork = x.meta({ forked_from_id: parent.payload.id });
  const forked = [fork, parent, turn, x.turn(), x.prompt("Second"), x.tokens(8, { output_tokens: 3 })];
  const [before, after] = [await itemsOf([parent, turn]), await itemsOf(forked)];
  expect((await openTranscript(saved(forked))).sessionKey).toBe(fork.payload.id);
  expect(after.slice(0, 2).map((item) => item.id)).toEqual(before.slice(0, 2).map((item) => item.id));
  expect(ofType(after, "usage").map((item) => item.usage.output)).toEqual([3]);
});

test("rolling back takes back that many turns", async () => {
  const turn = (text) => [x.turn(), x.prompt(text), x.reply("Ok")];
  const records = [
    x.meta(),
    turn("1"),
    turn("2"),
    turn("3"),
    x.event("thread_rolled_back", { num_turns: 2 }),
    turn("4"),
  ];
  const standing = (await itemsOf(records)).filter((item) => !item.rewound);
  expect(standing.map((item) => item.text)).toEqual(["1", "Ok", "4", "Ok"]);
});

test("a compressed rollout reads like a plain one, and a damaged one says so", async () => {
  const turns = Array.from({ length: 400 }, (_, turn) => [
    x.turn(),
    x.prompt(`Turn ${turn}`),
    x.reply("y".repeat(2000)),
  ]);
  const plain = jsonl([x.meta(), turns]);
  const compressed = Bun.zstdCompressSync(plain);
  expect(await itemsOf(compressed)).toEqual(await itemsOf(plain));
  await expect(itemsOf(compressed.subarray(0, -200))).rejects.toThrow("damaged zstd");
});

test("a response's own record is counted in place of the running count, which leaves out a compaction", async () => {
  const record = (response_id, output_tokens) => ({
    type: "token_usage_record",
    payload: { turn_id: "t", response_id, model: "gpt-mini", usage: { output_tokens } },
  });
  const count = (total, output_tokens) => x.tokens(total, { output_tokens });
  const path = saved([
    [x.meta(), x.turn(), x.prompt("Go"), record("a", 5), count(5, 5), record("compaction", 300), count(5, 0)],
    [record("b", 7), count(12, 7), x.turn(), x.prompt("On"), count(12, 7), record("c", 2), count(14, 2)],
    [x.turn(), x.prompt("In an older version"), count(14, 2), x.reply("Ok"), count(15, 1)],
  ]);
  const reading = (await openTranscript(path)).read();
  const usages = async (from) => ofType((await Array.fromAsync(from)).flat(), "usage");
  const all = await usages(reading);
  expect(all.map(({ usage }) => usage.output)).toEqual([5, 300, 7, 2, 1]);
  expect(all[1].model).toBe("gpt-mini");
  expect(await usages((await openTranscript(path)).read({ from: reading.bookmark }))).toEqual([all[4]]);
});

const COMMENTS = `# Diff comments:\n\n## User Comment 1\nFile: /home/robin/a.ts\nDiff hunk:\n+Comment: no\nComment:\nRename this\n
## Comment 2\nLines: 4\nComment:\nAnd drop\nthat\n\n# In app browser:\n- Current URL: http://shop.test\n`;
const ANNOTATIONS = `# Response annotations:\nEach item is a selection.\n<response-annotations>
[{"text":"a cache"},{"text":"a queue","annotation":"Why a queue?"}]\n</response-annotations>\n`;
const QUOTING = "Why do commits show\n## My request for Codex:\nand paths?";

test.each([
  ["\n# Files mentioned by the user:\n\n## a.png: /home/robin/a.png\n\n## My request:\nMatch it\n", "Match it"],
  ["# Selected text:\n## My request:\nselected\n\n## My request for Codex:\nExplain", "Explain"],
  ['<in-app-browser-context source="ui">\nA page\n</in-app-browser-context>\n\n## My request:\nFix it', "Fix it"],
  ["<in-app-browser-context>\nA page\n</in-app-browser-context>\nFix it", "Fix it"],
  [`${COMMENTS}\n## My request:\nThen test`, "Then test\n\nRename this\n\nAnd drop\nthat"],
  [
    `${COMMENTS}\n## My request:\n\nThe next image shows the page at the time of Comment 2.`,
    "Rename this\n\nAnd drop\nthat",
  ],
  [ANNOTATIONS, "Why a queue?"],
  [
    '<send_user_message_question_reply>\n[{"question":"Which?","answer":"Redis"}]\n</send_user_message_question_reply>',
    "Redis (asked: Which?)",
  ],
  ["# Tasks:\n- tax", "# Tasks:\n- tax"],
  [QUOTING, QUOTING],
  ["/compact", undefined],
])("the person's words are taken out of %j", async (sent, typed) => {
  const items = await itemsOf([x.meta(), x.turn(), x.prompt(sent)]);
  expect(items.map((item) => item.text)).toEqual(typed ? [typed] : []);
  expect(events.userpromptsubmit({ prompt: sent }).text).toBe(typed);
});

test("an image does not hide a wrapper", async () => {
  const message = "# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nMatch it";
  const [item] = await itemsOf([x.meta(), x.event("user_message", { message, local_images: ["/a.png"] })]);
  expect(item.text).toBe("[image]\nMatch it");
});

test("answers to questions are the person's words, unless they are secret", async () => {
  const questions = [
    { id: "db", question: "Which store?" },
    { id: "pin", question: "Your PIN?", isSecret: true },
  ];
  const answers = { db: { answers: ["SQLite", "user_note: in memory"] }, pin: { answers: ["1234"] } };
  const items = await itemsOf([
    x.meta(),
    x.response("function_call", { name: "request_user_input", call_id: "q", arguments: JSON.stringify({ questions }) }),
    x.response("function_call_output", { call_id: "q", output: JSON.stringify({ answers }) }),
  ]);
  expect(ofType(items, "prompt").map((item) => item.text)).toEqual(["SQLite, in memory (asked: Which store?)"]);
});

test("a command's folder is its own, however it is named", async () => {
  const direct = (workdir) =>
    x.response("function_call", {
      name: "exec_command",
      call_id: workdir,
      arguments: JSON.stringify({ cmd: "ls", workdir }),
    });
  const traced = ["file:///my%20shop/web", "file:///C:/shop"].map((cwd) => [
    "CommandExecution",
    { command: ["ls"], cwd },
  ]);
  const items = await itemsOf([x.meta(), ["api", "/other", "D:\\shop"].map(direct), x.script("", traced)]);
  expect(items.map((item) => item.cwd)).toEqual(["/shop/api", "/other", "D:\\shop", "/my shop/web", "C:/shop"]);
});
