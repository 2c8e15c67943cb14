import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { succeed, withOldGit } from "./support.ts";
import { lineOf, runWrapped, WRAPPERS } from "./wrappers.ts";

const FILES = {
  claude: [".claude/settings.local.json", "PostToolUse"],
  gemini: [".gemini/settings.json", "AfterTool"],
  copilot: [".github/hooks/convtrack.json", "PostToolUse"],
};
const CODEX = ".codex/hooks.json";

const toolHooks = (repo, name) => JSON.parse(repo.read(FILES[name][0])).hooks[FILES[name][1]];

/** Hooks and a receipt as a version with no matchers, and another timeout for Codex, would have left them. */
function olderInstall() {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  succeed(repo, "init", "--assistant", "claude,gemini,copilot,codex");
  const receipts = readdirSync(`${sandbox.data}/setup`).map((name) => `${sandbox.data}/setup/${name}`);
  const older = (key, value) => {
    if (key === "timeout" && value === 3) return 2;
    return key === "matcher" ? undefined : value;
  };
  for (const path of [...receipts, CODEX, ...Object.values(FILES).map(([file]) => file)])
    repo.write({ [path]: JSON.stringify(JSON.parse(repo.read(path), older), null, 2) });
  return repo;
}

test.each([
  ["claude", "Read Grep Glob WebFetch", "Edit Write Bash Agent mcp__files__Read ReadAndFix NewTool"],
  ["copilot", "Read Grep Glob", "Edit Write Bash files-write"],
  ["gemini", "read_file grep_search glob", "replace write_file run_shell_command mcp_files_read_file"],
])("%s has a hook for every tool but those that only look", (name, looking, others) => {
  const repo = new Sandbox().repo();
  succeed(repo, "init", "--assistant", name);
  const [{ matcher }] = toolHooks(repo, name);
  for (const pattern of [new RegExp(matcher), new RegExp(`^(?:${matcher})$`)])
    expect(`${looking} ${others}`.split(" ").filter((tool) => pattern.test(tool))).toEqual(others.split(" "));
});

test("a session brings older hooks up to date, but only init changes Codex's", () => {
  const repo = olderInstall();
  const codex = repo.read(CODEX);
  new ClaudeSession(repo).prompt("Hello").stop();
  repo.flush();
  for (const name of Object.keys(FILES))
    expect(toolHooks(repo, name)).toMatchObject([{ matcher: expect.stringMatching(/read/i) }]);
  expect(repo.read(CODEX)).toBe(codex);
  expect(succeed(repo, "doctor")).toContain("Found no problems");

  expect(succeed(repo, "init", "--assistant", "claude")).toContain("trust");
  expect(repo.read(CODEX)).not.toBe(codex);
  succeed(repo, "uninstall");
  expect([CODEX, ...Object.values(FILES).map(([file]) => file)].filter((file) => repo.has(file))).toEqual([]);
});

test("that keeps a user's own matcher and keys, and puts back no hook that was taken out", () => {
  const repo = olderInstall();
  const [path] = FILES.claude;
  const { hooks } = JSON.parse(repo.read(path));
  hooks.PostToolUse[0].matcher = "Edit";
  hooks.PostToolUseFailure[0].hooks[0].statusMessage = "Noting";
  repo.write({ [path]: JSON.stringify({ hooks }), [FILES.copilot[0]]: null });
  new ClaudeSession(repo).prompt("Hello");
  expect(JSON.parse(repo.flush().read(path)).hooks).toMatchObject({
    PostToolUse: [{ matcher: "Edit" }],
    PostToolUseFailure: [{ matcher: expect.stringContaining("Read"), hooks: [{ statusMessage: "Noting" }] }],
  });
  expect(repo.has(FILES.copilot[0])).toBe(false);
});

/** An install whose lines are as 0.1 wrote them: not grouped, so that a here-document never reaches the binary. */
function ungroupedInstall(repo, ...flags) {
  succeed(repo, "init", "--assistant", "cursor,claude,codex", ...flags);
  const folder = `${repo.sandbox.data}/setup`;
  const receipts = readdirSync(folder).map((name) => `${folder}/${name}`);
  const pieces = receipts.flatMap((path) => Object.values(JSON.parse(repo.read(path)).parts).flat());
  for (const path of new Set([...receipts, ...pieces.flatMap(({ type, path }) => (type === "handler" ? path : []))])) {
    const text = repo.read(path).replace(/\{ cat >\/dev\/null; (echo '.*?'); \}/g, "$1");
    repo.write({ [path]: text.replace(/\{ ('.*?); \} 2>\/dev\/null/g, "$1") });
  }
}

test.each([
  ["a repository's", [], {}, ".cursor/hooks.json"],
  ["the user's", ["--global"], {}, "../home/.cursor/hooks.json"],
  ["guarded", [], { ".cursor/hooks.json": "{}" }, "../home/.cursor/hooks.json"],
])("a commit mends %s lines, though no hook has ever fired", async (_, flags, tracked, path) => {
  const repo = new Sandbox().repo("shop", { "README.md": "", ...tracked });
  ungroupedInstall(repo, ...flags);
  const lines = () => JSON.parse(repo.read(path)).hooks.beforeSubmitPrompt.map(lineOf);
  expect(lines()).toEqual([expect.stringContaining("2>/dev/null || echo")]);
  const codex = () => repo.read(flags.length ? `../home/${CODEX}` : CODEX);
  const trusted = codex();

  repo.write({ "a.txt": "a" }).commit("By hand");
  repo.flush();
  expect(lines()).toEqual([expect.stringContaining("{ '")]);
  const payload = JSON.stringify({ conversation_id: "c", workspace_roots: [repo.path], prompt: "Hello" });
  await runWrapped(repo, WRAPPERS.linux.cursor["sh, here-document"], lines()[0], payload, {
    CURSOR_PROJECT_DIR: repo.path,
  });
  expect(repo.json("status").total_uncommitted_prompts).toBe(1);
  expect(codex()).toBe(trusted);
  expect(succeed(repo, "doctor")).toContain("Found no problems");
});

test("a line that the user has edited stays as it is", () => {
  const repo = new Sandbox().repo();
  ungroupedInstall(repo);
  const edited = repo.read(".cursor/hooks.json").replaceAll(`"command": "'`, `"command": "TRACKER_ENABLED=false '`);
  repo.write({ ".cursor/hooks.json": edited, "a.txt": "a" }).commit("By hand");
  expect(repo.flush().read(".cursor/hooks.json")).toBe(edited);
});

test("a commit mends git's own hooks too", () => {
  const repo = withOldGit().repo();
  succeed(repo, "init");
  const folder = `${repo.sandbox.data}/setup`;
  for (const path of [".git/hooks/post-commit", `${folder}/${readdirSync(folder)[0]}`])
    repo.write({ [path]: repo.read(path).replace("hook post-commit ", "hook  post-commit ") });
  expect(repo.convtrack("doctor").stdout).toContain("out of date");
  repo.write({ "a.txt": "a" }).commit("By hand");
  expect(succeed(repo.flush(), "doctor")).toContain("Found no problems");
});
