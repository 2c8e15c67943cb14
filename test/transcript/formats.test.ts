import { describe, expect, test } from "bun:test";
import { openTranscript } from "../../src/transcript/open.ts";
import { copilot, cursor, gemini as g, itemsOf, ofType, outline, saved } from "./records.ts";

describe("Gemini CLI", () => {
  const tokens = { input: 100, cached: 30, output: 5, thoughts: 2 };
  const thoughts = [{ subject: "Plan", description: "List it" }];
  const context = g.user("c", "<session_context>\nToday…\n</session_context>");
  const answered = g.model("m1", "Looking", { tokens, thoughts, toolCalls: [g.shell("ls", "Output: a")] });
  const expected = ["prompt: Go", "thinking: Plan\nList it", "reply: Looking", "run_shell_command ls => Output: a"];

  test("a message that is written again counts as last written", async () => {
    const items = await itemsOf([
      [g.header(), { $set: { messages: [context] } }, g.user("u1", "Go"), g.model("m1", "")],
      g.model("m1", "Looking", { toolCalls: [g.shell("ls", undefined, "scheduled")] }),
      { id: "r", type: "user", content: [{ functionResponse: { response: { output: "a" } } }] },
      [answered, { $set: { lastUpdated: "now" } }],
    ]);
    expect(outline(items)).toEqual(expected);
    expect(ofType(items, "usage")).toMatchObject([{ model: "g-3", usage: { input: 70, cacheRead: 30, output: 7 } }]);
  });

  test("the older format, one JSON document, gives the same", async () => {
    const chat = { ...g.header(), messages: [context, g.user("u1", "Go"), answered] };
    expect(outline(await itemsOf(JSON.stringify(chat, null, 2)))).toEqual(expected);
    expect(outline(await itemsOf(JSON.stringify(chat)))).toEqual(expected);
  });

  test("a compaction neither loses nor doubles history, and a rewind takes messages back", async () => {
    const items = await itemsOf([
      [g.header(), g.user("u1", "One"), g.model("m1", "1")],
      { $set: { messages: [g.user("s", "A summary"), g.model("new-id", "1")] } },
      [g.user("u2", "Two"), g.model("m2", "2"), { $rewindTo: "u2" }, g.user("u3", "Three")],
    ]);
    expect(outline(items)).toEqual([
      "prompt: One",
      "reply: 1",
      "(rewound) prompt: Two",
      "(rewound) reply: 2",
      "prompt: Three",
    ]);
  });

  test("a prompt is what was typed, before files and shell output were added", async () => {
    const items = await itemsOf([
      g.header(),
      g.user("a", "Read a.txt\nIts content", { displayContent: [{ text: "Read @a.txt" }] }),
      g.user("c", `See @b${"\n".repeat(500_000)}.\n\n--- Content from referenced files ---\nb`),
      g.user("b", "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:"),
    ]);
    expect(items.map((item) => item.text.replaceAll("\n", ""))).toEqual(["Read @a.txt", "See @b.", "!ls"]);
  });

  test("words that steer a turn, answer a question or refuse a plan are the person's, and nudges are not", async () => {
    const steering = (words) => ({
      text: `User steering update:\n<user_input>\n${words}\n</user_input>\nInternal instruction: Replan.`,
    });
    const toolCalls = [
      { ...g.shell("a", '{"answers":{"0":"Blue"}}'), name: "ask_user", args: { questions: [{ question: "Colour?" }] } },
      {
        ...g.shell("b", "Plan rejected. User feedback: Too big\n\nThe plan is stored at: /p.md\nRevise it."),
        name: "exit_plan_mode",
      },
      { ...g.shell("c", "Ok"), args: { command: "make", dir_path: "/shop/api" } },
    ];
    const items = await itemsOf([
      [g.header(), g.model("m", "", { toolCalls })],
      g.user("a", "", { content: [steering("Use tabs"), { functionResponse: {} }] }),
      g.user("b", "", { content: [steering("And test")] }),
      ["System: Potential loop detected. Details: none", "[System: You returned nothing.]", "/quit"].map((text) =>
        g.user(text, text),
      ),
    ]);
    expect(ofType(items, "prompt").map((item) => item.text)).toEqual([
      "Blue (asked: Colour?)",
      "Too big",
      "Use tabs",
      "And test",
    ]);
    expect(ofType(items, "call")[2].cwd).toBe("/shop/api");
  });

  test("a command that exits badly has failed, and a write knows the old text", async () => {
    const resultDisplay = { originalContent: "old", newContent: "new" };
    const write = { id: "w", name: "write_file", args: { file_path: "a" }, status: "success", resultDisplay };
    const toolCalls = [g.shell("make", "Output: no\nExit Code: 2"), write, { ...write, status: "cancelled" }];
    const calls = await itemsOf([g.header(), g.model("m", "", { toolCalls })]);
    expect(calls.map(({ call }) => [call.failed, call.edits])).toEqual([
      [true, []],
      [false, [{ type: "write", path: "a", before: "old", after: "new" }]],
      [true, []],
    ]);
  });
});

describe("Copilot CLI", () => {
  const start = copilot("session.start", { sessionId: "s1", context: { cwd: "/shop", branch: "main" } });
  const call = (toolCallId, name, input, outcome) => [
    copilot("assistant.message", { content: "", toolRequests: [{ toolCallId, name, arguments: input }] }),
    copilot("tool.execution_start", { toolCallId, toolName: name, arguments: input }),
    copilot("tool.execution_complete", { toolCallId, success: true, ...outcome }),
  ];

  test("prompts, calls and subagents", async () => {
    const diff = "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n one\n-n = 2\n+n = 3\n";
    const items = await itemsOf([
      [start, copilot("system.message", { content: "Rules" })],
      copilot("user.message", { content: "Go", transformedContent: "<current_datetime>…Go" }),
      call("a", "bash", { command: "make" }, { result: { content: "no\n<shellId: 0 completed with exit code 2>" } }),
      call(
        "b",
        "edit",
        { path: "a", old_str: "2", new_str: "3" },
        { result: { content: "ok", detailedContent: diff } },
      ),
      call("c", "create", { path: "a", file_text: "x" }, { success: false, error: { message: "Exists" } }),
      copilot("user.message", { content: "Look", source: "agent-1" }, { agentId: "a1" }),
      copilot("user.message", { content: "", isAutopilotContinuation: true }),
      copilot("assistant.message", { content: "Done", reasoningText: "Hmm" }),
    ]);
    expect(outline(items)).toEqual([
      "prompt: Go",
      "bash make => failed no",
      "edit a => ok",
      "create a => failed Exists",
      "(subagent) prompt: Look",
      "thinking: Hmm",
      "reply: Done",
    ]);
    expect(items[2].call.edits).toEqual([
      { type: "replace", path: "a", before: "one\nn = 2\n", after: "one\nn = 3\n" },
    ]);
  });

  test("tokens come from each response, or else from the session's totals", async () => {
    const usage = { inputTokens: 100, cacheReadTokens: 80, outputTokens: 4 };
    const shutdown = copilot("session.shutdown", { modelMetrics: { gpt: { usage } } });
    const each = copilot("session.usage_record", { usage: { model: "gpt", ...usage } });
    const counted = [{ model: "gpt", usage: { input: 20, cacheRead: 80, output: 4 } }];
    expect(await itemsOf([start, shutdown])).toMatchObject(counted);
    expect(await itemsOf([start, each, shutdown])).toMatchObject(counted);
  });

  const run = (outputTokens, inputTokens, total) => [
    [copilot("session.resume", {}), copilot("user.message", { content: "Go" })],
    copilot("assistant.message", { content: "Done", model: "gpt", outputTokens }),
    total
      ? copilot("session.shutdown", { modelMetrics: { gpt: { usage: { inputTokens, outputTokens: total } } } })
      : [],
  ];
  const compaction = copilot("session.compaction_complete", {
    compactionTokensUsed: { inputTokens: 7, outputTokens: 3 },
  });

  test.each([
    ["go on", [run(90, 900, 90), run(2, 920, 92)], [920, 92]],
    ["start again", [run(90, 900, 90), run(2, 20, 2)], [920, 92]],
    ["start again and grow larger", [run(2, 20, 2), run(90, 900, 90)], [920, 92]],
    ["never come", [run(90)], [0, 90]],
    ["miss a run", [run(5, 50, 5), run(90), run(2, 70, 7)], [70, 97]],
    ["leave out a compaction", [compaction, run(5, 50, 5)], [57, 8]],
  ])("an older version's totals may %s, and each token counts once as the file grows", async (_, runs, expected) => {
    const counted = new Map();
    const name = `${crypto.randomUUID()}/events.jsonl`;
    let from: string | undefined;
    for (const index of runs.keys()) {
      const reading = (await openTranscript(saved([start, runs.slice(0, index + 1)], name))).read({ from });
      for (const { id, usage } of ofType((await Array.fromAsync(reading)).flat(), "usage")) counted.set(id, usage);
      from = reading.bookmark;
    }
    const sum = (kind) => counted.values().reduce((all, usage) => all + usage[kind], 0);
    expect([sum("input"), sum("output")]).toEqual(expected);
  });

  test("answers and refusals are the person's words, but not a command's output that looks like one", async () => {
    const told = (content) => ({ result: { content } });
    const items = await itemsOf([
      start,
      call("a", "ask_user", { question: "When?" }, told("User responded: Friday")),
      call(
        "b",
        "bash",
        {},
        { success: false, error: { message: "The user rejected this tool call. User feedback: Use make" } },
      ),
      call(
        "c",
        "exit_plan_mode",
        {},
        told("Plan not approved. User feedback:\n\nToo big\n\nPlease update the plan and try again."),
      ),
      call("d", "bash", {}, told("User responded: no")),
    ]);
    expect(ofType(items, "prompt").map(({ text, reaction }) => [reaction.kind, text])).toEqual([
      ["answer", "Friday (asked: When?)"],
      ["refusal", "Use make"],
      ["plan-refusal", "Too big"],
    ]);
  });

  test("in VS Code's events a subagent's task and a terminal's notice are no prompts", async () => {
    const [request, begin, end] = call("a", "runSubagent", JSON.stringify({ prompt: "Find the tax code" }));
    const [user, said] = ["user", "assistant"].map((role) => (content) => copilot(`${role}.message`, { content }));
    const items = await itemsOf([
      [copilot("session.start", { sessionId: "v1", vscodeVersion: "1.119.0" }), user("Go"), request, begin],
      [user("Find the tax code"), said("In tax.ts"), end, said("Found")],
      user("[Terminal 4c2 notification: command completed with exit code 1.]\nTerminal output:\nno"),
    ]);
    expect(outline(items)).toEqual([
      ...["prompt: Go", "runSubagent - => ", "(subagent) prompt: Find the tax code"],
      ...["(subagent) reply: In tax.ts", "reply: Found"],
    ]);
  });

  test("VS Code writes the same events, with tools of its own", async () => {
    const records = [
      copilot("session.start", { sessionId: "v1", vscodeVersion: "1.119.0" }),
      call("a", "create_file", JSON.stringify({ filePath: "/a", content: "x" })),
    ];
    expect((await openTranscript(saved(records))).assistant).toBe("vscode");
    expect((await itemsOf(records))[0].call.edits).toEqual([{ type: "write", path: "/a", before: "", after: "x" }]);
  });
});

describe("VS Code's chat view", () => {
  const input = JSON.stringify({ filePath: "/a", oldString: "1", newString: "2" });
  const request = (text, told) => ({
    requestId: text,
    message: { text },
    result: {
      metadata: {
        toolCallRounds: [
          { response: "Editing", toolCalls: [{ id: "c", name: "replace_string_in_file", arguments: input }] },
        ],
        toolCallResults: { c: { content: [{ value: { node: { children: [{ text: told }, { text: "." }] } } }] } },
      },
    },
  });

  test("one document", async () => {
    const chat = { sessionId: "v", requests: [request("A", "Edited"), request("B", "String replacement failed")] };
    expect(outline(await itemsOf(JSON.stringify(chat, null, "\t")))).toEqual([
      ...["prompt: A", "reply: Editing", "replace_string_in_file /a => Edited."],
      ...["prompt: B", "reply: Editing", "replace_string_in_file /a => failed String replacement failed."],
    ]);
  });

  const metadata = { promptTokens: 50, outputTokens: 3 };
  const summaries = [{ model: "mini", usage: { prompt_tokens: 9, completion_tokens: 1 } }];
  const modelTotals = [
    { model: "big", inputTokens: 200, cachedTokens: 120, outputTokens: 8 },
    { model: "mini", inputTokens: 9, outputTokens: 1 },
  ];

  test.each([
    [{ result: { usage: { promptTokens: 50, completionTokens: 3 } } }, ["gpt 50 3"]],
    [{ result: { metadata: { ...metadata, summaries } } }, ["gpt 50 3", "mini 9 1"]],
    [{ promptTokens: 50, completionTokens: 8, result: { metadata } }, ["gpt 50 8"]],
    [{ modelTotals, promptTokens: 50, result: { metadata } }, ["big 80 8", "mini 9 1"]],
  ])("tokens count once, from the fullest place: %#", async (counts, expected) => {
    const items = await itemsOf([{ sessionId: "v", requests: [{ modelId: "copilot/gpt", ...counts }] }]);
    expect(items.map(({ model, usage }) => `${model} ${usage.input} ${usage.output}`)).toEqual(expected);
  });

  test("what VS Code and its buttons send is no prompt, and an answer is", async () => {
    const asking = {
      id: "q",
      name: "vscode_askQuestions",
      arguments: { questions: [{ header: "DB", question: "Which?" }] },
    };
    const value = JSON.stringify({ answers: { DB: { selected: ["SQLite"], freeText: "on disk" } } });
    const result = {
      metadata: { toolCallRounds: [{ toolCalls: [asking] }], toolCallResults: { q: { content: [{ value }] } } },
    };
    const requests = [
      { message: { text: "A task has ended" }, isSystemInitiated: true },
      { message: { text: '@agent Continue: "Continue to iterate?"' }, result },
    ];
    const prompts = ofType(await itemsOf([{ sessionId: "v", requests }]), "prompt");
    expect(prompts.map((item) => item.text)).toEqual(["SQLite, on disk (asked: Which?)"]);
  });

  test("a log of changes is replayed, and cannot reach outside the chat", async () => {
    const items = await itemsOf([
      { kind: 0, v: { sessionId: "v", requests: [] } },
      { kind: 2, k: ["requests"], v: [{ message: { text: "Draft" }, response: [{ value: "See " }, { value: "x" }] }] },
      { kind: 1, k: ["requests", 0, "message", "text"], v: "Go" },
      { kind: 2, k: ["requests", 0, "response"], i: 1, v: [{ kind: "inlineReference", name: "a.ts" }] },
      { kind: 1, k: ["__proto__", "polluted"], v: true },
      { kind: 1, k: ["requests", 4_000_000_000], v: {} },
    ]);
    expect(outline(items)).toEqual(["prompt: Go", "reply: See a.ts"]);
    expect({}.polluted).toBeUndefined();
  });
});

test("Cursor's prompts are unwrapped, and its calls are taken to have worked", async () => {
  const items = await itemsOf([
    cursor("user", "<timestamp>Tuesday, Apr 7, 2026, 3:04 PM (UTC-4)</timestamp>\n<user_query>\nGo\n</user_query>"),
    cursor("assistant", "Writing\n\n[REDACTED]", {
      type: "tool_use",
      name: "Write",
      input: { path: "/a", contents: "x" },
    }),
    [cursor("assistant", "[REDACTED]"), { type: "turn_ended", status: "success" }],
  ]);
  expect(outline(items)).toEqual(["prompt: Go", "reply: Writing", "Write /a => "]);
  expect(items[0].at).toBe(Date.UTC(2026, 3, 7, 19, 4));
  expect(items[2].call.edits).toMatchObject([{ type: "write", after: "x" }]);
  expect(new Set(items.map((item) => item.id)).size).toBe(3);
});
