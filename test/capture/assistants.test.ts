import { describe, expect, test } from "bun:test";
import { CONFIG, pendingIn, promptsOn, query, shop } from "../support/shop.ts";

const [OLD, NEW] = ["export const timeout = 30;", "export const timeout = 60;"];
const PATCH = `*** Begin Patch\n*** Update File: config.ts\n@@\n-${OLD}\n+${NEW}\n*** End Patch\n`;
const PROMPT = "Raise the timeout, 请";
const iso = () => new Date().toISOString();

/** For each assistant: what every payload has, its events up to the edit and after it, and what a hook must print. */
const SCRIPTS = {
  codex: (cwd) => ({
    common: () => ({ session_id: "s", turn_id: "t", cwd, model: "gpt", transcript_path: null }),
    prompt: ["UserPromptSubmit", { prompt: PROMPT }],
    edit: [
      "PostToolUse",
      { tool_name: "apply_patch", tool_input: { command: PATCH }, tool_response: "Exit code: 0\n", tool_use_id: "1" },
    ],
    shell: ["PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: "", tool_use_id: "2" }],
    stop: ["Stop", { last_assistant_message: "Done." }],
    reply: "Done.",
  }),
  gemini: (cwd) => ({
    common: () => ({ session_id: "s", cwd, timestamp: iso() }),
    prompt: ["BeforeAgent", { prompt: PROMPT }],
    edit: [
      "AfterTool",
      {
        tool_name: "replace",
        tool_input: { file_path: "config.ts", old_string: OLD, new_string: NEW },
        tool_response: {},
      },
    ],
    shell: ["AfterTool", { tool_name: "run_shell_command", tool_input: { command: "ls" }, tool_response: {} }],
    stop: ["AfterAgent", { prompt_response: "Done." }],
    reply: "Done.",
    output: () => "{}",
  }),
  cursor: (cwd) => ({
    common: () => ({
      conversation_id: "s",
      generation_id: "g",
      cursor_version: "2.0",
      workspace_roots: [cwd],
      user_email: "dev@example.com",
    }),
    prompt: ["beforeSubmitPrompt", { prompt: PROMPT }],
    edit: ["afterFileEdit", { file_path: `${cwd}/config.ts`, edits: [{ old_string: OLD, new_string: NEW }] }],
    shell: ["afterShellExecution", { command: "ls", duration: 5 }],
    stop: ["afterAgentResponse", { text: "Done." }],
    reply: "Done.",
    output: (event) => (event === "beforeSubmitPrompt" ? '{"continue":true}' : "{}"),
  }),
  copilot: (cwd) => ({
    common: () => ({ sessionId: "s", cwd, timestamp: Date.now() }),
    prompt: ["userPromptSubmitted", { prompt: PROMPT }],
    edit: [
      "postToolUse",
      {
        toolName: "edit",
        toolArgs: JSON.stringify({ path: `${cwd}/config.ts`, old_str: OLD, new_str: NEW }),
        toolResult: { resultType: "success" },
      },
    ],
    shell: ["postToolUse", { toolName: "bash", toolArgs: { command: "ls" } }],
    stop: ["agentStop", {}],
    reply: null,
  }),
  vscode: (cwd) => ({
    from: "copilot",
    common: () => ({
      session_id: "s",
      cwd,
      timestamp: iso(),
      transcript_path: "/nowhere/GitHub.copilot-chat/transcripts/s.jsonl",
    }),
    prompt: ["UserPromptSubmit", { prompt: PROMPT }],
    edit: [
      "PostToolUse",
      {
        tool_name: "replace_string_in_file",
        tool_input: { filePath: `${cwd}/config.ts`, oldString: OLD, newString: NEW },
        tool_use_id: "1",
      },
    ],
    shell: ["PostToolUse", { tool_name: "run_in_terminal", tool_input: { command: "ls" }, tool_use_id: "2" }],
    stop: ["Stop", {}],
    reply: null,
  }),
};

const send = (repo, from, event, payload, prefix = "") =>
  repo.convtrack("hook", event, "--from", from, { input: prefix + JSON.stringify(payload) });

test.each(Object.keys(SCRIPTS))(
  "%s gives the same record as Claude Code, though each event arrives twice",
  (assistant) => {
    const { repo } = shop();
    const script = SCRIPTS[assistant](repo.path);
    for (const step of ["prompt", "edit", "shell", "stop"]) {
      const [event, fields] = script[step];
      const payload = { ...script.common(), ...fields };
      if (step === "edit") repo.write({ "config.ts": CONFIG.replace(OLD, NEW) });
      expect(send(repo, script.from ?? assistant, event, payload)).toEqual({
        status: 0,
        stdout: script.output?.(event) ?? "",
        stderr: "",
      });
      send(repo, "claude", event, payload);
    }
    repo.commit("Timeout");
    const summary = repo.json("show");
    expect(summary).toMatchObject({
      assistant,
      files_written: ["config.ts"],
      bash_commands_sample: ["ls"],
      prompts: [{ text: PROMPT, reply: script.reply }],
    });
    expect(Object.values(summary.tools_used)).toEqual([1, 1]);
    expect(promptsOn(repo)).toEqual([PROMPT]);
  },
);

describe("Cursor", () => {
  const cursor = (repo, fields) => ({ ...SCRIPTS.cursor(repo.path).common(), ...fields });

  test("is recorded and answered when it runs only Claude Code's hooks", () => {
    const { repo } = shop();
    const result = send(
      repo,
      "claude",
      "UserPromptSubmit",
      cursor(repo, { hook_event_name: "beforeSubmitPrompt", prompt: "Hello" }),
    );
    expect([result.stdout, repo.json("show").assistant]).toEqual(['{"continue":true}', "cursor"]);
  });

  test("gives a turn's tokens when it stops, which count once", () => {
    const { repo } = shop();
    const tokens = { input_tokens: 100, output_tokens: 7, cache_read_tokens: 60, cache_write_tokens: 10 };
    for (const generation_id of ["g", "g", "h"])
      send(repo, "cursor", "stop", cursor(repo, { generation_id, ...tokens }));
    const counted = { input_tokens: 60, output_tokens: 14, cache_read_tokens: 120, cache_write_tokens: 20 };
    expect(repo.json("stats").total).toMatchObject(counted);
  });

  test("may send two byte-order marks and no workspace", () => {
    const { repo } = shop();
    send(
      repo,
      "cursor",
      "beforeSubmitPrompt",
      cursor(repo, { workspace_roots: [], cwd: "", prompt: "héllo 世界" }),
      "\ufeff\ufeff",
    );
    expect(pendingIn(repo)).toEqual(["héllo 世界"]);
  });

  test("reports one edit in two forms, which count once", () => {
    const { repo } = shop();
    const file_path = repo.file("config.ts");
    send(repo, "cursor", "afterFileEdit", cursor(repo, { file_path, edits: [{ old_string: OLD, new_string: NEW }] }));
    send(
      repo,
      "claude",
      "PostToolUse",
      cursor(repo, { tool_name: "Write", tool_input: { file_path, content: NEW }, tool_use_id: "a\nb" }),
    );
    expect(query(repo, "SELECT type FROM edits")).toEqual([{ type: "replace" }]);
  });
});

test("VS Code's hooks report a subagent's task and a terminal's notice as prompts, and neither is kept", () => {
  const { repo } = shop();
  const started = { type: "tool.execution_start", data: { toolName: "runSubagent", arguments: { prompt: "Find it" } } };
  const transcript_path = repo.sandbox
    .folder("transcripts")
    .write({ "s.jsonl": JSON.stringify(started) })
    .file("s.jsonl");
  for (const prompt of [
    "Raise it",
    "Find it",
    "[Terminal 4c2 notification: command completed with exit code 0.]\nok",
    "/clear",
  ])
    send(repo, "copilot", "UserPromptSubmit", {
      session_id: "s",
      cwd: repo.path,
      timestamp: iso(),
      transcript_path,
      prompt,
    });
  expect(pendingIn(repo)).toEqual(["Raise it"]);
});

test("Copilot CLI's edit may be a bare patch, and an edit that mentions one is no patch", () => {
  const { repo } = shop();
  const common = {
    session_id: "s",
    cwd: repo.path,
    timestamp: iso(),
    tool_name: "Edit",
    tool_result: { result_type: "success" },
  };
  send(repo, "copilot", "PostToolUse", { ...common, tool_input: PATCH });
  send(repo, "copilot", "PostToolUse", {
    ...common,
    tool_input: { path: "notes.md", old_str: "Notes", new_str: PATCH },
  });
  expect(repo.json("show").files_written).toEqual(["config.ts", "notes.md"]);
});

test("a Codex patch may add, move and delete files, and a failed one changes none", () => {
  const { repo } = shop();
  const patch = (body, tool_response) =>
    send(repo, "codex", "PostToolUse", {
      session_id: "s",
      cwd: repo.path,
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n${body}\n*** End Patch` },
      tool_response,
    });
  patch(
    "*** Add File: my file.md\n+Hi\n*** Update File: config.ts\n*** Move to: lib/config.ts\n@@ export\n-a\n+b\n*** Delete File: notes.md",
    "Exit code: 0",
  );
  patch("*** Add File: never.md\n+No", "Exit code: 1");
  expect(query(repo, "SELECT type, path, from_path, after FROM edits").map(Object.values)).toEqual([
    ["write", "my file.md", null, "Hi\n"],
    ["move", "lib/config.ts", "config.ts", null],
    ["replace", "lib/config.ts", null, "b\n"],
    ["delete", "notes.md", null, null],
  ]);
});

test("machine text is never a prompt, and a prompt that mentions it is one", () => {
  const { repo, session } = shop();
  const machine = [
    "<task-notification>\n<status>done</status>",
    " <system-reminder>x</system-reminder>",
    '<cross-session-message from="a">hi',
    "[SYSTEM NOTIFICATION - x]",
    "<local-command-stdout>ok</local-command-stdout>",
    "[Request interrupted by user]",
    " ",
  ];
  const typed = [
    "Why is <system-reminder> in my log?",
    "<system-reminder> tags break the parser",
    "/review 12",
    "<div>fix this</div>",
  ];
  for (const text of [...machine, ...typed]) session.prompt(text);
  expect(pendingIn(repo)).toEqual(typed);
});

test("the same prompt typed twice is two prompts, with or without ids", () => {
  const { repo, session } = shop();
  session.prompt("yes").prompt("yes").stop();
  session.promptId = undefined;
  for (const _ of [1, 2]) session.send("UserPromptSubmit", { prompt: "go on" }).stop();
  expect(pendingIn(repo)).toEqual(["yes", "yes", "go on", "go on"]);
});

test("an edit that overtakes its prompt is still that prompt's", () => {
  const { repo, session } = shop();
  session.prompt("Earlier").stop();
  session.promptId = "late";
  session.edit("config.ts", "= 30", "= 60").send("UserPromptSubmit", { prompt: "Raise it" });
  expect(query(repo, "SELECT text FROM edits JOIN prompts ON prompts.id = prompt_id")).toEqual([{ text: "Raise it" }]);
});

test("an ended session reopens, and one with no end event ends when idle", async () => {
  const { repo, session } = shop();
  const ended = () => query(repo, "SELECT end_reason FROM sessions")[0].end_reason;
  session.prompt("One").stop().end("logout");
  expect(ended()).toBe("logout");
  session.prompt("Two");
  expect(ended()).toBeNull();
  session.env = { TRACKER_IDLE_MINUTES: "0.001" };
  session.stop();
  await Bun.sleep(100);
  expect(ended()).toBe("idle");
});

test("trackAllTools false records only edits, and enabled false nothing", () => {
  const { repo, session } = shop({ settings: { trackAllTools: false } });
  session
    .prompt("Raise it")
    .tool("Read", { file_path: "config.ts" })
    .shell("true")
    .edit("config.ts", "= 30", "= 60")
    .stop();
  session.env = { TRACKER_ENABLED: "false" };
  session.prompt("Off the record").edit("notes.md", "Notes", "Private").stop();
  expect(repo.json("show")).toMatchObject({ prompt_count: 1, tools_used: { Edit: 1 }, files_written: ["config.ts"] });
  expect(Object.keys(repo.json("show").tools_used)).toEqual(["Edit"]);
});
