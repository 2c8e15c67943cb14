import { expect, test } from "bun:test";
import { typedText } from "../../src/assistants/typed-text.ts";
import { tokensIn } from "../../src/recall/render.ts";
import { code, rows } from "../history/claude-transcript.ts";
import { succeed } from "../setup/support.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { REFUSAL, taxShop } from "./history.ts";

const turn = (repo, value = "true", name = "recall") => succeed(repo, "config", "set", name, value);

const payloadOf = (session, tool_name, tool_input, more) =>
  session.payload("PostToolUse", { tool_name, tool_input, tool_response: {}, ...more });

/** What the hook gives the model after a call. */
function given(session, ...call) {
  const { stdout } = session.folder.convtrack("hook", "PostToolUse", "--from", "claude", {
    input: payloadOf(session, ...call),
    env: session.env,
  });
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

const read = (session, name, more) => given(session, "Read", { file_path: session.folder.file(name) }, more);

test("turning it on hooks reads, and turning it off puts the hooks back", () => {
  const { repo } = taxShop({ assistant: "claude,codex,gemini,copilot,cursor" });
  const files = [".claude/settings.local.json", ".gemini/settings.json", ".github/hooks/convtrack.json"];
  const kept = [".codex/hooks.json", ".cursor/hooks.json"];
  const settingsIn = (names) => names.map((name) => JSON.parse(repo.read(name)));
  const hooksReads = () =>
    settingsIn(files).map(({ hooks }) => {
      const { PostToolUse, AfterTool } = hooks;
      return new RegExp((PostToolUse ?? AfterTool)[0].matcher).test(AfterTool ? "read_file" : "Read");
    });
  const [before, keptBefore] = [settingsIn(files), settingsIn(kept)];
  expect(hooksReads()).toEqual([false, false, false]);
  expect(read(new ClaudeSession(repo), "tax.js")).toBe("");

  expect(turn(repo.flush())).toContain(".claude/settings.local.json");
  expect(hooksReads()).toEqual([true, true, true]);
  expect(settingsIn(kept)).toEqual(keptBefore);
  expect(repo.convtrack("doctor").stdout).not.toContain("lacks our");

  turn(repo, "false");
  expect(settingsIn(files)).toEqual(before);
  new ClaudeSession(repo).prompt("Look").stop().folder.flush();
  expect(read(new ClaudeSession(repo), "tax.js")).toBe("");
  expect(rows(repo, "SELECT path FROM prepared_contexts")).toEqual([]);
});

test("only the user's own settings turn it on, and a repository may turn it off", () => {
  const { repo, sandbox } = taxShop();
  const on = "TRACKER_RECALL=true\n";
  repo.write({ ".env": on, ".env.local": on, ".talk/config.json": '{"recall": true}' });
  const env = { TRACKER_RECALL: "true" };
  succeed(repo, "init", "--assistant", "claude", { env });
  expect(repo.json("config", "get", "recall", { env }).value).toBe(false);
  expect(repo.convtrack("config", "set", "--repo", "recall", "true").status).toBe(2);
  const session = new ClaudeSession(repo, { env }).prompt("Look");
  repo.flush({ env });
  expect(read(session, "tax.js")).toBe("");

  sandbox.configure({ recall: true });
  const next = new ClaudeSession(repo).prompt("Look");
  repo.flush();
  next.stop().folder.flush();
  expect(read(next, "tax.js")).toContain(REFUSAL);
  succeed(repo, "config", "set", "--repo", "recall", "false");
  expect(read(next, "wrap.js")).toBe("");
});

test("a file's context comes once, even to hooks that run together, and a subagent gets its own", async () => {
  const { repo } = taxShop();
  turn(repo);
  const session = new ClaudeSession(repo);
  const input = payloadOf(session, "Read", { file_path: repo.file("tax.js") });
  const hook = () => repo.convtrackAsync("hook", "PostToolUse", "--from", "claude", { input });
  const outputs = (await Promise.all([hook(), hook(), hook()])).map(({ stdout }) => stdout);
  expect(outputs.filter(Boolean).length).toBeLessThanOrEqual(1);
  expect(`${outputs}${read(session, "tax.js")}`.split(REFUSAL)).toHaveLength(2);
  expect(read(session, "README.md")).toBe("");
  const text = read(session, "tax.js", { agent_id: "a1" });
  expect(`${text}\n`).toBe(succeed(repo, "context", "tax.js"));
  expect(typedText(`${text}\nRaise it`)).toBe("Raise it");
  expect(typedText(text)).toBeUndefined();
});

test("a command gets it for the files that it prints or writes, and an edit for what was there before", () => {
  const { repo } = taxShop();
  turn(repo);
  const session = new ClaudeSession(repo);
  expect(given(session, "Bash", { command: "git add tax.js && ls wrap.js" })).toBe("");
  expect(given(session, "Bash", { command: "cd src && nl -ba ../wrap.js | sed -n 1,9p" })).toContain("gift wrap");
  repo.flush().write({ "tax.js": "const cache = {};\n" });
  const text = given(session, "Write", { file_path: repo.file("tax.js"), content: "const cache = {};\n" });
  expect(text).toContain("as it was before this edit");
  expect(text).toContain(REFUSAL);
});

test("a file that has changed gives nothing until the worker has caught up, and then comes with the next call", () => {
  const { repo } = taxShop();
  turn(repo);
  const session = new ClaudeSession(repo);
  repo.write({ "tax.js": `// Totals\n${repo.read("tax.js")}` });
  expect(read(session, "tax.js")).toBe("");
  repo.flush();
  expect(given(session, "Bash", { command: "true" })).toContain("Lines 2-5");
});

test("a session is given no more than its budget, and none of its own turns", () => {
  const { repo } = taxShop();
  turn(repo);
  const session = new ClaudeSession(repo)
    .prompt("Add a function for the handling fee")
    .write("fee.js", code("fee"))
    .stop();
  repo.flush();
  expect(read(session, "fee.js")).toBe("");
  turn(repo, "200", "recallTokens");
  const next = new ClaudeSession(repo);
  const first = read(next, "fee.js");
  expect(first).toContain("handling fee");
  expect(tokensIn(first + read(next, "tax.js") + read(next, "wrap.js"))).toBeLessThanOrEqual(200);
});

test("what was forgotten is not recalled", () => {
  const { repo, past } = taxShop();
  turn(repo);
  succeed(repo, "forget", past.id, "--prompt", "2");
  expect(rows(repo, "SELECT path FROM prepared_contexts WHERE context LIKE '%midnight%'")).toEqual([]);
  const session = new ClaudeSession(repo).prompt("Look");
  repo.flush();
  const text = read(session, "tax.js");
  expect(text).toContain("works out the tax");
  expect(text).not.toContain("midnight");
});

test("a teammate's words are recalled only once the user allows it", () => {
  const theirs = new Sandbox().repo();
  succeed(theirs, "init", "--assistant", "claude");
  new ClaudeSession(theirs).prompt("Add a function for the provincial levy").write("levy.js", code("levy")).stop();
  theirs.commit("Levy");
  const repo = new Sandbox().folder("shop");
  repo.git("clone", "-q", theirs.flush().path, ".");
  succeed(repo, "init", "--assistant", "claude");
  succeed(repo, "sync", "--fetch");
  turn(repo);
  expect(succeed(repo, "context", "levy.js")).toMatch(/a teammate's.*\n.*provincial levy/);
  expect(read(new ClaudeSession(repo), "levy.js")).toBe("");
  turn(repo, "true", "recallTeammates");
  expect(read(new ClaudeSession(repo), "levy.js")).toContain("provincial levy");
  repo.sandbox.configure({ recall: true });
  expect(read(new ClaudeSession(repo), "levy.js")).toBe("");
});

test("Cursor is answered in its own form", () => {
  const { repo } = taxShop();
  turn(repo);
  const call = { tool_name: "Read", tool_input: { file_path: repo.file("tax.js") } };
  const input = JSON.stringify({ conversation_id: "c1", cursor_version: "2", workspace_roots: [repo.path], ...call });
  const reply = () => JSON.parse(succeed(repo, "hook", "postToolUse", "--from", "cursor", { input }));
  expect(reply()).toEqual({ additional_context: expect.stringContaining(REFUSAL) });
  expect(reply()).toEqual({});
});
