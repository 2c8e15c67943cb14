import { describe, expect, test } from "bun:test";
import { copyFileSync, lstatSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { binary, Sandbox } from "../support/sandbox.ts";
import { EVERY_ASSISTANT, snapshot, succeed, writeScript } from "./support.ts";

const commandsIn = (text, event) =>
  Bun.JSONC.parse(text.replace(/^\uFEFF/, ""))
    .hooks[event].flatMap((entry) => entry.hooks ?? entry)
    .map((handler) => handler.command);

function start(files) {
  const sandbox = new Sandbox();
  return { sandbox, repo: sandbox.repo("shop", files), home: sandbox.folder(sandbox.home) };
}

describe.each([[[]], [["--global"]]])("init %p", (scope) => {
  const init = (repo, ...more) => succeed(repo, "init", ...scope, "--assistant", EVERY_ASSISTANT, ...more);

  test("leaves git status alone, changes nothing the second time, and is undone to the byte", () => {
    const { sandbox, repo, home } = start();
    home.write({
      ".claude.json": '{\n  "projects": {\n    "/elsewhere": {}\n  },\n  "mcpServers": {},\n  "numStartups": 4\n}',
      ".claude/settings.json": "{}",
      ".codex/config.toml": '# mine\nmodel = "o9"',
      ".gemini/settings.json": '\uFEFF{\r\n\t// mine\r\n\t"theme": "dark", // at night\r\n}\r\n',
      ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"say done"}],"afterFileEdit":[]}}',
    });
    repo.write({ "notes.txt": "mine", ".git/info/exclude": "*.log", ".claude/settings.local.json": "" });
    repo.git("config", "core.excludesFile", home.write({ ignore: "settings.local.json\n" }).file("ignore"));
    const before = snapshot(sandbox);

    init(repo);
    expect(repo.git("status", "--porcelain")).toBe("?? notes.txt");
    const installed = snapshot(sandbox);
    expect(init(repo)).not.toMatch(/created|\bchanged/);
    expect(snapshot(sandbox)).toEqual(installed);

    succeed(repo, "uninstall", ...scope);
    expect(snapshot(sandbox)).toEqual(before);
  });

  test("--dry-run names the files and writes none", () => {
    const { sandbox, repo, home } = start();
    const before = snapshot(sandbox);
    expect(init(repo, "--dry-run")).toMatch(/would be created +\S*\.codex\/hooks\.json/);
    expect(snapshot(sandbox)).toEqual(before);
    expect(home.has(".local")).toBe(false);
  });

  test.each([
    [".gemini/settings.json", '{\n  "theme": "dark"\n  "x": 1\n}', "line 3"],
    [".gemini/settings.json", '{"hooks": []}', '"hooks" must be an object'],
    [".gemini/settings.json", "[]", "JSON object"],
    [".gemini/settings.json", Buffer.from('\uFEFF{"a":1}', "utf16le"), "UTF-8"],
    [".codex/hooks.json", '{\n  "a": [1],\n}', "line 2 (a trailing comma, which its assistant does not accept)"],
    [".codex/hooks.json", "{\n  // mine\n}", "line 2 (a comment, which its assistant does not accept)"],
    [".codex/config.toml", "model = ", "invalid TOML"],
    [".codex/config.toml", 'mcp_servers = { a = { command = "a" } }', "give each entry a [mcp_servers.<name>] table"],
  ])("refuses %s that holds %p, before changing any file", (name, text, cause) => {
    const { sandbox, repo, home } = start();
    (scope.length ? home : repo).write({ [name]: text });
    const before = snapshot(sandbox);
    const { status, stderr } = repo.convtrack("init", ...scope, "--assistant", EVERY_ASSISTANT);
    expect(status).toBe(1);
    expect(stderr).toContain(name);
    expect(stderr).toContain(cause);
    expect(snapshot(sandbox)).toEqual(before);
  });
});

test("the user's hooks stay, and so does what they add between init and uninstall", () => {
  const { repo } = start();
  const file = ".claude/settings.local.json";
  const mine = { hooks: [{ type: "command", command: "say done" }] };
  repo.write({ [file]: JSON.stringify({ hooks: { Stop: [mine] } }) });
  succeed(repo, "init");
  expect(commandsIn(repo.read(file), "Stop")).toEqual(["say done", expect.stringContaining("hook Stop --from claude")]);

  const settings = JSON.parse(repo.read(file));
  settings.hooks.SessionEnd[0].hooks.push(mine.hooks[0]);
  repo.write({ [file]: JSON.stringify({ ...settings, permissions: { allow: ["Bash(ls)"] } }, null, 4) });
  succeed(repo, "uninstall");
  expect(JSON.parse(repo.read(file))).toEqual({
    hooks: { Stop: [mine], SessionEnd: [mine] },
    permissions: { allow: ["Bash(ls)"] },
  });
});

test("tables that Codex adds after ours survive uninstall, but for those about our server", () => {
  const { repo, home } = start();
  succeed(repo, "init", "--global", "--assistant", "codex");
  expect(Bun.TOML.parse(home.read(".codex/config.toml")).mcp_servers.convtrack).toEqual({
    command: binary,
    args: ["mcp"],
  });
  const added = '[projects."/shop"]\ntrust_level = "trusted"\n';
  const approval = '[mcp_servers.convtrack.tools.why]\napproval_mode = "approve"\n';
  const text = `${home.read(".codex/config.toml")}startup_timeout_sec = 20\n${added}${approval}`;
  home.write({ ".codex/config.toml": text });
  succeed(repo, "init", "--global", "--assistant", "codex");
  expect(home.read(".codex/config.toml")).toBe(text);
  succeed(repo, "uninstall", "--global");
  expect(home.read(".codex/config.toml")).toBe(added);
});

test("a settings file that is a link stays one, and keeps its mode", () => {
  const { repo, home } = start();
  writeScript(home, "dotfiles/claude.json", '{"model": "opus"}\n');
  symlinkSync("../dotfiles/claude.json", home.write({ ".claude/x": "" }).file(".claude/settings.json"));
  succeed(repo, "init", "--global");
  expect(lstatSync(home.file(".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(commandsIn(home.read("dotfiles/claude.json"), "Stop")).toHaveLength(1);
  expect(statSync(home.file("dotfiles/claude.json")).mode & 0o777).toBe(0o755);
});

test("hooks whose project file is tracked go in the user's file, and record only in that project", () => {
  const { sandbox, repo, home } = start({ ".gemini/settings.json": "{}\n", "src/a.js": "" });
  const other = sandbox.repo("shop-2", { ".gemini/settings.json": "{}\n" });
  expect(succeed(repo, "init", "--assistant", "gemini")).toContain("limited to this folder");
  expect(repo.git("status", "--porcelain")).toBe("");

  const [command] = commandsIn(home.read(".gemini/settings.json"), "BeforeAgent");
  for (const folder of [sandbox.folder("shop/src"), other]) {
    const payload = {
      session_id: folder.path,
      cwd: folder.path,
      hook_event_name: "BeforeAgent",
      prompt: "Hello",
      timestamp: new Date(),
    };
    const { status, stdout } = folder.exec(["sh", "-c", command], { input: JSON.stringify(payload) });
    expect([status, stdout.trim()]).toEqual([0, "{}"]);
  }
  expect(repo.json("sessions").sessions).toHaveLength(1);
  expect(other.json("sessions").sessions).toHaveLength(0);

  succeed(other, "init", "--assistant", "gemini");
  succeed(other, "uninstall");
  expect(commandsIn(home.read(".gemini/settings.json"), "BeforeAgent")).toEqual([command]);
});

test("links that came with a clone lead init nowhere", () => {
  const { sandbox, repo } = start();
  const outside = sandbox.folder("outside");
  for (const name of [".claude", ".cursor", ".talk"]) symlinkSync(outside.path, repo.file(name));
  repo.commit("Add links");
  expect(succeed(repo, "init", "--assistant", "claude,cursor")).toContain("leads out of the repository");
  succeed(repo, "uninstall");
  expect(Object.keys(snapshot(sandbox)).filter((name) => name.startsWith("outside/"))).toEqual([]);
});

test("by default it sets up the assistants that are installed", () => {
  const { sandbox, repo, home } = start();
  home.write({ ".cursor/x": "", ".config/Claude/x": "", "Library/Application Support/Claude/x": "" });
  writeScript(sandbox.folder("bin"), "codex", "");
  const env = { PATH: `${sandbox.root}/bin` };
  const local = succeed(repo, "init", { env });
  expect(local).toContain("Set up Codex and Cursor for this repository");
  expect(local).toContain("/hooks");
  expect(succeed(repo, "init", "--global", { env })).toMatch(/claude_desktop_config\.json +Claude Desktop: MCP server/);
});

test("the assistants' own variables move their files", () => {
  const { sandbox, repo } = start();
  const moved = sandbox.folder("moved");
  const env = Object.fromEntries(
    ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"].map((name) => [name, moved.file(name)]),
  );
  succeed(repo, "init", "--global", "--assistant", "claude,codex,gemini,copilot", { env });
  const files = [
    "CLAUDE_CONFIG_DIR/.claude.json",
    "CLAUDE_CONFIG_DIR/settings.json",
    "CODEX_HOME/hooks.json",
    "GEMINI_CLI_HOME/.gemini/settings.json",
    "COPILOT_HOME/hooks/convtrack.json",
  ];
  expect(files.filter((name) => !moved.has(name))).toEqual([]);
  succeed(repo, "uninstall", "--global");
  expect(files.filter((name) => moved.has(name))).toEqual([]);
});

test("it names and accepts what tracked settings ask for", () => {
  const { repo } = start({ ".talk/config.json": '{"autoPush": true}' });
  expect(succeed(repo, "config", "get", "autoPush").trim()).toBe("false");
  expect(succeed(repo, "init")).toContain("Accepted from this repository's settings: autoPush: true");
  expect(succeed(repo, "config", "get", "autoPush").trim()).toBe("true");
  succeed(repo, "uninstall");
  expect(succeed(repo, "config", "get", "autoPush").trim()).toBe("false");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("after the binary has moved, init replaces the old lines; with it deleted, they all pass in silence", () => {
  const { sandbox, repo } = start();
  const copy = sandbox.folder("it's a $HOME & more").file("convtrack");
  copyFileSync(binary, copy);
  succeed(repo, "init", "--assistant", EVERY_ASSISTANT);
  expect(repo.exec([copy, "init"]).status).toBe(0);
  expect(JSON.stringify(snapshot({ root: repo.path }))).not.toContain(binary);

  rmSync(copy);
  const expected = [
    [".claude/settings.local.json", "UserPromptSubmit", ""],
    [".codex/hooks.json", "Stop", ""],
    [".github/hooks/convtrack.json", "PostToolUse", ""],
    [".gemini/settings.json", "BeforeAgent", "{}\n"],
    [".cursor/hooks.json", "beforeSubmitPrompt", '{"continue":true}\n'],
  ];
  for (const [file, event, stdout] of expected) {
    const outcomes = commandsIn(repo.read(file), event).map((command) =>
      repo.exec(["sh", "-c", command], { input: "{}" }),
    );
    expect(outcomes).toEqual([{ status: 0, stdout, stderr: "" }]);
  }
  repo.write({ "README.md": "changed" });
  expect(repo.exec(["git", "commit", "-qam", "Change"])).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(repo.exec(["git", "commit", "-q", "--amend", "--no-edit"])).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("uninstall finds its lines in a repository that has been moved", () => {
  const { sandbox, repo } = start();
  succeed(repo, "init", "--assistant", EVERY_ASSISTANT);
  renameSync(repo.path, `${repo.path}-moved`);
  const moved = sandbox.folder("shop-moved");
  succeed(moved, "uninstall");
  expect(Object.entries(snapshot({ root: moved.path })).filter(([, text]) => text.includes("convtrack"))).toEqual([]);
});

test("a settings file that is no regular file is refused", () => {
  const { repo, home } = start();
  home.write({ ".claude.json/inside": "" });
  expect(repo.convtrack("init").stderr).toContain(".claude.json: it is not a regular file");
});

test("Codex's hooks lose the byte-order mark that would hide them from it, until uninstall", () => {
  const { repo } = start();
  const original = '\uFEFF{"description": "mine"}';
  repo.write({ ".codex/hooks.json": original });
  succeed(repo, "init", "--assistant", "codex");
  expect(JSON.parse(repo.read(".codex/hooks.json")).description).toBe("mine");
  succeed(repo, "uninstall");
  expect(repo.read(".codex/hooks.json")).toBe(original);
});

test("misuse is explained", () => {
  const { sandbox, repo } = start();
  expect(repo.convtrack("init", "--assistant", "clippy")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude, codex"),
  });
  expect(sandbox.folder().convtrack("init")).toMatchObject({ status: 1, stderr: expect.stringContaining("--global") });
});
