import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { copilot, cursor, gemini, jsonl, codex as x } from "../transcript/records.ts";
import { ClaudeTranscript, code, MARCH, rows } from "./claude-transcript.ts";

const REMARKS = "SELECT kind || ': ' || text FROM remarks ORDER BY at, prompt_id";
const STEP_OF_EDITS = `SELECT path, (SELECT text FROM remarks WHERE prompt_id = edits.prompt_id AND kind = 'step'
  AND at <= edits.at ORDER BY at DESC LIMIT 1) FROM edits ORDER BY path`;
const PLAN = "# Plan: Round tax per line\n\nRound each line, then add them up.";
const TOKEN = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
const OFFER = `${"The totals drift by a cent. ".repeat(20)}\n\n1. Round per line\n2. Use integers\n\nWhich do you want?`;

function start(options = { at: MARCH }) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  return { sandbox, shop, transcript: new ClaudeTranscript(sandbox, shop.path, options) };
}

function told(transcript, content, is_error = false) {
  const block = { type: "tool_result", tool_use_id: transcript.callId, content, is_error };
  return transcript.record("user", { message: { role: "user", content: [block] } });
}

const handOver = (path) =>
  `Implement the following plan:\n\n${PLAN}\n\nIf you need specific details from before exiting plan mode, read the full transcript at: ${path}`;

describe("import", () => {
  test("keeps steps, tasks, an approved plan and the title, redacted and once", () => {
    const { shop, transcript } = start();
    transcript.prompt("Fix the tax").reply("Let me look").call("Bash", { command: "ls" }).result();
    transcript.call("ExitPlanMode", { plan: "# Drop tax" });
    told(transcript, "The user doesn't want to proceed. The user said:\nkeep it", true);
    told(transcript.call("ExitPlanMode", { plan: PLAN }), "User has approved your plan.");
    const todos = [{ content: "Round lines", status: "in_progress" }];
    transcript.call("TodoWrite", { todos }).result().call("TodoWrite", { todos }).result();
    transcript.reply(`Rounding with ${TOKEN}`).respond({ type: "thinking", thinking: "Hidden" });
    transcript.write("a.ts", code("a")).write("b.ts", code("b")).typedInMidTurn("and a note");
    transcript.reply("Now the note").call("Bash", { command: "echo Rounded >> notes.md" }).result().reply("Done");
    transcript.append({ type: "ai-title", aiTitle: `Tax ${TOKEN}` });
    transcript.append({ type: "summary", summary: "Another session's", leafUuid: crypto.randomUUID() });
    shop.json("import");
    const fork = transcript.fork().prompt("More");
    transcript.reply("Really done");
    shop.json("import");

    expect(rows(shop, REMARKS)).toEqual([
      `plan: ${PLAN}`,
      "task: Round lines",
      expect.stringMatching(/^step: Rounding with \[REDACTED/),
      "step: Now the note",
    ]);
    expect(rows(shop, "SELECT joins FROM prompts ORDER BY at")).toEqual([null, "plan-refusal", "correction", null]);
    expect(rows(shop, "SELECT key, title, continues FROM sessions")).toEqual([
      [transcript.id, expect.stringMatching(/^Tax \[REDACTED/), null],
      [fork.id, expect.any(String), transcript.id],
    ]);
  });

  test("gives subagents that work side by side their own words", () => {
    const { shop, transcript } = start();
    transcript.prompt("Split it").reply("Delegating").call("Agent", { description: "Tax and tips" });
    const [first, second] = [transcript.subagent("a1"), transcript.subagent("a2")];
    second.at += 25_000;
    first.prompt("Tax").reply("Adding tax").write("tax1.ts", code("a")).write("tax2.ts", code("b"));
    second.prompt("Tips").reply("Adding tips").write("tips1.ts", code("c")).write("tips2.ts", code("d"));
    shop.json("import");
    expect(rows(shop, STEP_OF_EDITS)).toEqual([
      ["tax1.ts", "Adding tax"],
      ["tax2.ts", "Adding tax"],
      ["tips1.ts", "Adding tips"],
      ["tips2.ts", "Adding tips"],
    ]);
    expect(rows(shop, REMARKS)[0]).toBe("task: Tax and tips");
  });

  test("keeps an offer that an afterthought follows, unless an edit came between", () => {
    const { shop, transcript } = start();
    transcript.prompt("Why the drift?").reply(OFFER).prompt("<task-notification>done</task-notification>");
    transcript.reply("That was the test run.").prompt("1").reply(OFFER).write("a.ts", code("a")).reply("Done");
    shop.json("import");
    expect(rows(shop, "SELECT reply FROM prompts ORDER BY at")).toEqual([`${OFFER}\n\nThat was the test run.`, "Done"]);
  });

  const patch = (name) => `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${name}\n+one\n*** End Patch\nEND`;
  const codexRollout = (cwd, goAhead) => [
    x.meta({ cwd }),
    [x.turn(), x.prompt("Plan it"), x.reply(`<proposed_plan>\n${PLAN}\n</proposed_plan>`)],
    [x.turn(), x.prompt(goAhead), x.event("thread_name_updated", { thread_name: "Tax" })],
    x.response("function_call", {
      name: "update_plan",
      call_id: "call_1",
      arguments: JSON.stringify({ plan: [{ step: "Round lines", status: "in_progress" }] }),
    }),
    [x.reply("Rounding"), x.shell(patch("a.ts"), "Success")],
  ];
  const geminiCall = (name, args, output = "ok") => ({ ...gemini.shell(name, output), name, args });
  const copilotCall = (toolName, given, content = "ok") => [
    copilot("tool.execution_start", { toolCallId: toolName, toolName, arguments: given }),
    copilot("tool.execution_complete", { toolCallId: toolName, success: true, result: { content } }),
  ];
  const use = (name, input) => ({ type: "tool_use", name, input });

  test.each([
    ["Codex", (cwd) => codexRollout(cwd, "Implement the plan.")],
    ["Codex's app", (cwd) => codexRollout(cwd, `PLEASE IMPLEMENT THIS PLAN:\n${PLAN}`)],
    [
      "Gemini CLI",
      (cwd) => [
        gemini.header({ summary: "Tax" }),
        gemini.user("1", "Plan it"),
        gemini.model("2", "", {
          toolCalls: [
            geminiCall("write_file", { file_path: "/home/dev/.gemini/tmp/plans/tax.md", content: PLAN }),
            geminiCall("exit_plan_mode", { plan_filename: "tax.md" }, "Plan approved."),
            geminiCall("write_todos", { todos: [{ description: "Round lines", status: "in_progress" }] }),
          ],
        }),
        gemini.model("3", "Rounding", {
          toolCalls: [geminiCall("write_file", { file_path: `${cwd}/a.ts`, content: "1" })],
        }),
      ],
    ],
    [
      "Copilot CLI",
      (cwd) => [
        copilot("session.start", { sessionId: crypto.randomUUID(), producer: "copilot-agent", context: { cwd } }),
        copilot("user.message", { content: "Plan it" }),
        copilot("session.title_changed", { title: "Tax" }),
        copilotCall("exit_plan_mode", { summary: PLAN }, "Plan approved!"),
        copilotCall("update_todo", { todos: "- [x] Read\n- [ ] Round lines\n- [ ] Test" }),
        copilot("assistant.message", { content: "Rounding" }),
        copilotCall("create", { path: `${cwd}/a.ts`, file_text: "1" }),
      ],
    ],
  ])("keeps the same of %s", (_, records) => {
    const { sandbox, shop } = start();
    const old = sandbox.folder().write({ "session.jsonl": jsonl(records(shop.path)) });
    shop.json("import", old.path);
    expect(rows(shop, REMARKS)).toEqual([`plan: ${PLAN}`, "task: Round lines", "step: Rounding"]);
    expect(rows(shop, "SELECT title FROM sessions")).toEqual(["Tax"]);
  });

  test("tells steps apart in a transcript with no times", () => {
    const { sandbox, shop } = start();
    const write = (name) => use("Write", { path: shop.file(name), contents: code(name[0]) });
    const records = [
      cursor("user", "Plan it"),
      cursor("assistant", use("CreatePlan", { plan: PLAN })),
      cursor("user", "Round tax\n\nImplement the plan as specified, it is attached."),
      cursor("assistant", "First tax", write("a.ts"), write("b.ts"), "Then tips", write("c.ts")),
    ];
    shop.json("import", sandbox.folder().write({ "session.jsonl": jsonl(records) }).path);
    expect(rows(shop, STEP_OF_EDITS).map(([, step]) => step)).toEqual(["First tax", "First tax", "Then tips"]);
    expect(rows(shop, "SELECT text FROM remarks WHERE kind = 'plan'")).toEqual([PLAN]);
  });
});

describe("a plan that is handed to a new session", () => {
  function planned() {
    const { sandbox, shop, transcript } = start();
    transcript.prompt("Hello").reply("Hi").prompt("Fix the tax").call("ExitPlanMode", { plan: PLAN });
    told(transcript, "Rejected", true).append({ type: "ai-title", aiTitle: "Tax" });
    const next = (path = transcript.path) =>
      new ClaudeTranscript(sandbox, shop.path, { at: transcript.at })
        .prompt(handOver(path))
        .append({ type: "ai-title", aiTitle: "Round tax" });
    return { shop, transcript, next };
  }

  test.each([undefined, "/elsewhere.jsonl"])("is kept there, and joins the two (path: %s)", (path) => {
    const { shop, transcript, next } = planned();
    next(path);
    shop.json("import");
    expect(rows(shop, "SELECT text, at IN (SELECT at FROM prompts) FROM remarks")).toEqual([[PLAN, 1]]);
    expect(rows(shop, "SELECT continues FROM sessions")).toEqual([null, transcript.id]);
  });

  test.each([
    ["before", []],
    ["after", []],
    ["before", ["--prompt", "2"]],
    ["after", ["--prompt", "2"]],
  ])("goes with its turn, forgotten %s the new session is read %j", (when, flags) => {
    const { shop, transcript, next } = planned();
    let session = when === "after" && next();
    shop.json("import");
    shop.json("forget", transcript.id, ...flags);
    session ||= next();
    session.reply("Working");
    shop.json("import");
    expect(rows(shop, REMARKS)).toEqual([]);
    expect(rows(shop, "SELECT title FROM sessions WHERE title NOT NULL")).toEqual([]);
    expect(rows(shop, "SELECT text FROM prompts ORDER BY at").at(-1)).toBe("Implement the following plan:");
    expect(shop.json("search", "round").results).toEqual([]);
  });

  test("goes with its turn though that was imported later", () => {
    const { shop, transcript, next } = planned();
    shop.json("import", next().path);
    shop.json("import");
    shop.json("forget", transcript.id);
    expect(rows(shop, REMARKS)).toEqual([]);
  });

  test("stays if another turn is forgotten", () => {
    const { shop, transcript, next } = planned();
    next();
    shop.json("import");
    shop.json("forget", transcript.id, "--prompt", "1");
    expect(rows(shop, REMARKS)).toEqual([`plan: ${PLAN}`]);
  });
});

describe("a live session", () => {
  function live() {
    const { shop, transcript } = start({});
    const session = new ClaudeSession(shop, { id: transcript.id });
    const prompt = (text) => transcript.prompt(text, session.prompt(text).promptId);
    function write(name) {
      transcript.write(`${name}.ts`, code(name));
      session.write(`${name}.ts`, code(name), { tool_use_id: transcript.callId });
    }
    function stop(reply = "Done") {
      transcript.reply(reply);
      session.stop(reply);
      shop.flush();
    }
    return { shop, transcript, session, prompt, write, stop };
  }

  test("has the steps of reported edits, and a task that was listed turns ago, after the transcript is gone", () => {
    const { shop, transcript, session, prompt, write, stop } = live();
    told(prompt("List the work").call("TaskCreate", { subject: "Round lines" }), "Task #1 created successfully");
    stop();
    prompt("Wait");
    stop();
    prompt("Go").call("TaskUpdate", { taskId: "1", status: "in_progress" }).result().reply("Rounding");
    write("tax");
    const command = "cp tax.ts tips.ts";
    transcript.reply("Copying").call("Bash", { command }).result();
    session.tool("Bash", { command }, {}, { tool_use_id: transcript.callId });
    stop();
    shop.json("import");
    rmSync(transcript.path);
    expect(rows(shop, REMARKS)).toEqual(["task: Round lines", "step: Rounding", "step: Copying"]);
  });

  test("gives a commit in mid-turn the words so far, once", () => {
    const { shop, prompt, write, stop } = live();
    told(prompt("Go").call("ExitPlanMode", { plan: PLAN }), "User has approved your plan.").reply("Rounding");
    write("tax");
    shop.convtrack("init");
    shop.commit("Round");
    expect(rows(shop, REMARKS)).toEqual([`plan: ${PLAN}`, "step: Rounding"]);
    stop();
    expect(rows(shop, REMARKS)).toHaveLength(2);
  });

  test("gives a commit in mid-turn the plan that the session opened with", () => {
    const { shop, prompt, write, stop } = live();
    const maker = crypto.randomUUID();
    prompt(handOver(`/a/${maker}.jsonl`));
    write("tax");
    shop.convtrack("init");
    shop.commit("Round");
    const kept = "SELECT text, continues FROM remarks, sessions";
    expect(rows(shop, kept)).toEqual([[PLAN, maker]]);
    stop();
    expect(rows(shop, kept)).toEqual([[PLAN, maker]]);
  });

  test("times the steps of a transcript with no times by the edits that hooks reported", () => {
    const { sandbox, shop } = start();
    const id = crypto.randomUUID();
    const transcript_path = `${sandbox.home}/${id}.jsonl`;
    const common = { conversation_id: id, generation_id: "g1", cursor_version: "2", workspace_roots: [shop.path] };
    const send = (hook_event_name, fields) =>
      shop.convtrack("hook", hook_event_name, "--from", "cursor", {
        input: JSON.stringify({ ...common, transcript_path, hook_event_name, ...fields }),
      });
    const records = [cursor("user", "Add both")];
    send("beforeSubmitPrompt", { prompt: "Add both" });
    for (const name of ["tax", "tips"]) {
      const input = { path: shop.file(`${name}.ts`), contents: code(name) };
      records.push(cursor("assistant", `Adding ${name}`, { type: "tool_use", name: "Write", input }));
      shop.write({ [`${name}.ts`]: code(name) });
      send("afterFileEdit", { file_path: input.path, edits: [{ old_string: "", new_string: code(name) }] });
    }
    sandbox.folder(sandbox.home).write({ [`${id}.jsonl`]: jsonl(records) });
    send("stop", { status: "completed" });
    expect(rows(shop.flush(), STEP_OF_EDITS)).toEqual([
      ["tax.ts", "Adding tax"],
      ["tips.ts", "Adding tips"],
    ]);
  });

  test("knows from hooks alone what joins a turn, and what only adds to its reply", () => {
    const shop = new Sandbox().repo();
    const session = new ClaudeSession(shop).prompt("Interrupted").prompt("Why the drift?");
    session.send("UserPromptSubmit", { prompt: "in euros" }).stop(OFFER);
    session.prompt("<task-notification>done</task-notification>").stop("That was the test run.");
    expect(rows(shop.flush(), "SELECT joins, reply FROM prompts ORDER BY at")).toEqual([
      [null, null],
      [null, `${OFFER}\n\nThat was the test run.`],
      ["correction", null],
    ]);
  });
});
