import { expect, test } from "bun:test";
import { openTranscript } from "../../src/transcript/open.ts";
import { Claude, itemsAt, itemsOf, jsonl, ofType, outline, saved } from "./records.ts";

test("a response on several lines keeps every block, and its largest usage once", async () => {
  const c = new Claude();
  const message = (output_tokens) => ({
    id: "msg_1",
    usage: { input_tokens: 3, output_tokens, cache_read_input_tokens: 70, cache_creation_input_tokens: 5 },
  });
  const items = await itemsOf([
    c.user("Go"),
    c.assistant({ type: "thinking", thinking: "Hmm" }, message(9)),
    c.assistant("Looking", message(159)),
    c.assistant("From another response", { usage: { output_tokens: 1 } }),
    c.use("t1", "Bash", { command: "ls" }, message(9)),
    c.result("t1", "a.ts"),
  ]);
  expect(outline(items)).toEqual([
    "prompt: Go",
    "thinking: Hmm",
    "reply: Looking",
    "reply: From another response",
    "Bash ls => a.ts",
  ]);
  expect(ofType(items, "usage").map((item) => item.usage)).toEqual([
    { input: 3, output: 159, cacheRead: 70, cacheWrite: 5, cacheWrite1h: 0 },
    { input: 0, output: 1, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 },
  ]);
});

test("usage is counted by the message's id, with or without a request id", async () => {
  const c = new Claude();
  const message = { id: "msg_1", usage: { input_tokens: 100, output_tokens: 1 } };
  const items = await itemsOf([c.assistant("a", message, { requestId: "req_1" }), c.assistant("b", message)]);
  expect(ofType(items, "usage")).toMatchObject([{ model: "claude-opus-5-6", usage: { input: 100 } }]);
});

const attachment = (c) => c.queued("Also docs");
const absorbed = (c) => c.queue("remove", { reason: "absorbed_mid_turn" });
test.each([
  ["an attachment", (c) => [attachment(c), c.queue("remove")]],
  ["an attachment with no uuid", (c) => [c.queued("Also docs", "prompt", { uuid: undefined })]],
  ["a removal from the queue", (c) => [absorbed(c)]],
  ["an attachment, then a removal", (c) => [attachment(c), absorbed(c)]],
  ["a removal, then an attachment", (c) => [absorbed(c), attachment(c)]],
])("a prompt typed in mid-turn shows once, in place, from %s", async (_, records) => {
  const c = new Claude();
  const items = await itemsOf([
    c.user("Go"),
    c.queue("enqueue", { content: "Also docs" }),
    c.assistant("Working"),
    records(c),
    c.assistant("Done"),
  ]);
  expect(outline(items)).toEqual(["prompt: Go", "reply: Working", "prompt: Also docs", "reply: Done"]);
  expect(ofType(items, "prompt").map((item) => item.queued)).toEqual([undefined, true]);
});

test("a queued prompt that waits for its own turn, or is withdrawn, is not doubled", async () => {
  const c = new Claude();
  const items = await itemsOf([
    [c.queue("enqueue", { content: "Never mind" }), c.queue("remove")],
    [c.queue("enqueue", { content: "Next" }), c.queue("dequeue"), c.user("Next")],
  ]);
  expect(outline(items)).toEqual(["prompt: Next"]);
});

test("only what the person typed is a prompt", async () => {
  const c = new Claude();
  const items = await itemsOf([
    c.user("Caveat: local commands", { isMeta: true }),
    c.user(
      "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>7</command-args>",
    ),
    c.user("<local-command-stdout>ok</local-command-stdout>"),
    c.record("system", { subtype: "local_command", content: "<command-name>usage</command-name>" }),
    c.user("<bash-input>ls</bash-input>"),
    c.user("<bash-stdout>a</bash-stdout>"),
    c.user("This session is being continued", { isCompactSummary: true }),
    c.user("Done", { origin: { kind: "task-notification" } }),
    c.queued("A task has finished", "task-notification"),
    c.user([{ type: "text", text: "[Request interrupted by user]" }]),
    c.user([
      { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
      { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA".repeat(1000) } },
      { type: "text", text: "Why is <div> red?" },
    ]),
    c.user("<system-reminder> tags break our parser"),
    c.record("api-request-blob", { message: { role: "user", content: "Not conversation" } }),
  ]);
  expect(items.map((item) => item.text)).toEqual([
    "/review 7",
    "!ls",
    "[image/png, 3.0KB]\nWhy is <div> red?",
    "<system-reminder> tags break our parser",
  ]);
});

test("parallel calls fork the file, yet each gets its result and none is rewound", async () => {
  const c = new Claude();
  const [prompt, first] = [c.user("Go"), c.use("a", "Bash", { command: "one" })];
  const second = c.use("b", "Bash", { command: "two" });
  const results = [c.result("b", "2"), c.result("a", "1", { parentUuid: first.uuid })];
  expect(outline(await itemsOf([prompt, first, second, results]))).toEqual([
    "prompt: Go",
    "Bash one => 1",
    "Bash two => 2",
  ]);
});

test("a second prompt under the same parent takes back all that followed the first", async () => {
  const c = new Claude();
  const start = [c.user("Start"), c.assistant("Ready")];
  const parentUuid = c.leaf;
  const items = await itemsOf([
    start,
    [c.user("Wrong"), c.call("Bash", { command: "rm a" }, ""), c.user("Worse"), c.assistant("Hmm")],
    [c.user("Right", { parentUuid }), c.assistant("Done")],
  ]);
  expect(outline(items)).toEqual([
    "prompt: Start",
    "reply: Ready",
    "(rewound) prompt: Wrong",
    "(rewound) Bash rm a => ",
    "(rewound) prompt: Worse",
    "(rewound) reply: Hmm",
    "prompt: Right",
    "reply: Done",
  ]);
});

test("commands under one repeated notice take nothing back", async () => {
  const c = new Claude();
  const notice = c.user("Caveat", { isMeta: true });
  const under = (content) => [notice, c.user(content, { parentUuid: notice.uuid })];
  const records = [under("<command-name>/init</command-name>"), c.user("Go"), under("<bash-input>ls</bash-input>")];
  expect(outline(await itemsOf(records))).toEqual(["prompt: /init", "prompt: Go", "prompt: !ls"]);
});

test("a copied conversation has the same ids, and a repeated record counts once", async () => {
  const c = new Claude();
  const records = [c.user("Go"), c.assistant("Ok", { usage: { output_tokens: 2 } }), ...c.call("Bash", {}, "")];
  const copy = records.map((record) => ({ ...record, sessionId: "background" }));
  const ids = (await itemsOf(records)).map((item) => item.id);
  expect(new Set(ids).size).toBe(4);
  expect((await itemsOf(copy)).map((item) => item.id)).toEqual(ids);
  expect((await itemsOf([records, copy])).map((item) => item.id)).toEqual(ids);
});

test("a line separator stays within its record, and a lone surrogate is replaced", async () => {
  const c = new Claude();
  const items = await itemsOf([c.user("one\u2028two"), c.call("Bash", { command: "x" }, "cut \ud83d")]);
  expect(outline(items)).toEqual(["prompt: one\u2028two", "Bash x => cut \ufffd"]);
});

test("an edit has whole lines and context, and only if it worked", async () => {
  const c = new Claude();
  const input = { file_path: "/shop/a.py", old_string: "30", new_string: "60" };
  const items = await itemsOf([
    c.call("Edit", input, "ok", { toolUseResult: { originalFile: "import os\ntimeout = 30\n" } }),
    c.call("Write", { file_path: "/shop/b", content: "new" }, "ok", { toolUseResult: { originalFile: "old" } }),
    c.call("Edit", input, "No match", { failed: true, toolUseResult: "Error: No match" }),
    c.use("unanswered", "Edit", input),
  ]);
  expect(items.map(({ call }) => [call.failed, call.edits])).toEqual([
    [
      false,
      [
        {
          type: "replace",
          path: "/shop/a.py",
          before: "import os\ntimeout = 30\n",
          after: "import os\ntimeout = 60\n",
        },
      ],
    ],
    [false, [{ type: "write", path: "/shop/b", before: "old", after: "new" }]],
    [true, []],
    [false, []],
  ]);
});

test("a result that comes turns later gives its call again, complete", async () => {
  const c = new Claude();
  const turns = Array.from({ length: 3 }, () => [c.user("Next"), c.assistant("x".repeat(300_000))]);
  const calls = ofType(
    await itemsOf([c.use("slow", "Bash", { command: "sleep" }), turns, c.result("slow", "woke")]),
    "call",
  );
  expect(calls.map((item) => item.output)).toEqual([undefined, "woke"]);
  expect(calls[0].id).toBe(calls[1].id);
});

test("the header names the session, however the file begins", async () => {
  const c = new Claude({ entrypoint: "sdk-cli" });
  const records = [{ type: "summary", summary: "Title", leafUuid: "x" }, c.user("Go")];
  const header = { assistant: "claude", sessionKey: c.id, cwd: "/shop", branch: "main", automated: true };
  expect(await openTranscript(saved(records))).toMatchObject(header);
  const successor = crypto.randomUUID();
  expect(await openTranscript(saved(records, `${successor}.jsonl`))).toMatchObject({
    sessionKey: successor,
    forkOf: c.id,
  });
  const subagent = new Claude({ sessionId: c.id, isSidechain: true, agentId: "a1" });
  expect(await openTranscript(saved([subagent.user("Look")]))).toMatchObject({
    sessionKey: "agent-a1",
    subagentOf: c.id,
  });
});

test("a long result reads the same wherever its id stands, and an edit keeps its context", async () => {
  const c = new Claude();
  const long = "line\n".repeat(1000);
  const records = [
    c.use("t1", "Bash", { command: "ls" }),
    c.result("t1", "a.ts"),
    c.use("t2", "Edit", { file_path: "/shop/a.ts", old_string: "old", new_string: "new" }),
    c.result("t2", "Done"),
  ].map((record) => ({ ...record, toolUseResult: { originalFile: `old\n${long}`, stdout: long } }));
  const items = await itemsOf(records);
  expect(outline(items)).toEqual(["Bash ls => a.ts", "Edit /shop/a.ts => Done"]);
  expect(items[1].call.edits[0].after).toBe("new\nline\nline\nline\n");
  expect(await itemsOf(records.map(({ uuid, ...rest }) => ({ ...rest, uuid })))).toEqual(items);
});

test("a record that was written onto the torn end of a long result makes a bad line", async () => {
  const c = new Claude();
  const call = c.use("t1", "Bash", { command: "ls" });
  const torn = JSON.stringify({ ...c.result("t1", "a.ts"), toolUseResult: "x".repeat(5000) }).slice(0, -100);
  const reading = (await openTranscript(saved(jsonl([call]) + torn + jsonl([c.user("Go on")])))).read();
  await Array.fromAsync(reading);
  expect(reading.damage).toMatchObject({ badLines: 1, firstBadLine: 2 });
});

test("a sentence that begins by quoting machine text is a prompt", async () => {
  const c = new Claude();
  const typed = [
    "[Skipping] the slow tests, make it so",
    "[Request interrupted by user] now do X instead",
    "<bash-stdout>x</bash-stdout> why does this fail?",
  ];
  const machine = [
    "[Request interrupted by user]Checked 4 files",
    "<bash-stdout> two words</bash-stdout><bash-stderr></bash-stderr>",
    "<task-notification>done</task-notification>\nRead the output file",
  ];
  const items = await itemsOf([...machine, ...typed].map((text) => c.user(text)));
  expect(items.map((item) => item.text)).toEqual(typed);
});

test("a result that is written before its call is joined to it, but not across turns", async () => {
  const c = new Claude();
  const toolUseResult = { originalFile: `old\n${"line\n".repeat(1000)}` };
  const items = await itemsOf([
    [c.user("Go"), c.result("t1", "Done", { toolUseResult }), c.result("t2", "Lost")],
    c.use("t1", "Edit", { file_path: "/shop/a.ts", old_string: "old", new_string: "new" }),
    [c.user("Again"), c.use("t2", "Bash", { command: "ls" })],
  ]);
  expect(outline(items)).toEqual(["prompt: Go", "Edit /shop/a.ts => Done", "prompt: Again", "Bash ls => none"]);
  expect(items[1].call.edits[0].after).toBe("new\nline\nline\nline\n");
});

test("a subagent's work is read from progress records, unless it has a file of its own", async () => {
  const c = new Claude();
  const s = new Claude({ sessionId: c.id, isSidechain: true, agentId: "a1" });
  const content = "tax\n".repeat(1000);
  const work = [
    s.user("Write it"),
    s.use("t1", "Write", { file_path: "/shop/a.ts", content }, { usage: { output_tokens: 7 } }),
    s.result("t1", "Done"),
  ];
  const records = [
    c.user("Go"),
    work.map(({ type, message, uuid }) =>
      c.record("progress", { data: { message: { type, message, uuid }, type: "agent_progress", agentId: "a1" } }),
    ),
  ];
  const path = saved(records, `with-progress/${c.id}.jsonl`);
  const items = await itemsAt(path);
  expect(outline(items)).toEqual(["prompt: Go", "(subagent) prompt: Write it", "(subagent) Write /shop/a.ts => Done"]);
  expect(items[2].call.edits).toMatchObject([{ after: content }]);
  expect(ofType(items, "usage")).toMatchObject([{ subagent: "a1", usage: { output: 7 } }]);

  const own = await itemsAt(saved(work, `with-progress/${c.id}/subagents/agent-a1.jsonl`));
  expect(own.map(({ id }) => id)).toEqual(items.slice(1).map(({ id }) => id));
  expect(outline(await itemsAt(path))).toEqual(["prompt: Go"]);
});

test("answers, and what was typed when refusing, are the person's prompts", async () => {
  const c = new Claude();
  const refusal = (words) => `The user doesn't want to proceed with this tool use. To go on, the user said:\n${words}`;
  const failed = true;
  const form = {
    questions: [{ question: "Rate?", options: ["long ".repeat(1000)] }],
    answers: { "Rate?": 'My "own"', "Where?": ["EU", "US"] },
    annotations: { "Where?": { notes: "not UK" } },
  };
  const left =
    'The user wants to clarify.\n  Questions asked:\n- "Now?"\n  Answer: Later\n- "Why?"\n  (No answer provided)';
  const items = await itemsOf([
    c.call("AskUserQuestion", {}, "The user answered: …", { toolUseResult: form }),
    c.call("AskUserQuestion", {}, 'User has answered your questions: "A?"="1", "B?"="2". You can now continue.'),
    c.call("AskUserQuestion", {}, refusal(left), { failed }),
    c.call("ExitPlanMode", {}, refusal("Too big\n\nNote: The user's next message may correct you."), { failed }),
    c.call("Bash", {}, "Keep it", { failed, holdsPersonsWords: true }),
    c.call("Bash", {}, "User denied this call", { failed, holdsPersonsWords: true }),
    c.call("Bash", {}, "The user doesn't want to proceed with this tool use. STOP.", { failed }),
    c.call("Bash", {}, refusal("Only a file's text")),
    c.call("Bash", {}, 'User has answered your questions: "A?"="Only output".'),
    c.call("Edit", {}, refusal("Not there"), { failed, isSidechain: true, agentId: "a1" }),
  ]);
  const prompts = ofType(items, "prompt");
  expect(prompts.map(({ reaction, text }) => `${reaction.kind}: ${text}`)).toEqual([
    'answer: My "own" (asked: Rate?)',
    "answer: EU, US; not UK (asked: Where?)",
    "answer: 1 (asked: A?)",
    "answer: 2 (asked: B?)",
    "answer: Later (asked: Now?)",
    "plan-refusal: Too big",
    "refusal: Keep it",
    "refusal: Not there",
  ]);
  expect(prompts[0].reaction).toMatchObject({ words: 'My "own"', question: "Rate?", callKey: items[0].callKey });
  expect(prompts.every(({ queued, subagent }) => queued && !subagent)).toBe(true);
  expect(new Set(items.map(({ id }) => id)).size).toBe(items.length);
});

test("a side call within a response is counted once, under its own model", async () => {
  const c = new Claude();
  const iterations = [
    { type: "message", output_tokens: 5 },
    { type: "advisor_message", model: "claude-advisor", output_tokens: 90 },
  ];
  const message = { id: "msg_1", usage: { output_tokens: 5, iterations } };
  expect(ofType(await itemsOf([c.assistant("a", message), c.assistant("b", message)]), "usage")).toMatchObject([
    { model: "claude-opus-5-6", usage: { output: 5 } },
    { model: "claude-advisor", usage: { output: 90 } },
  ]);
});
