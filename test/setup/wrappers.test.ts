/** The lines that `init` writes, run as their assistants run them. */
import { describe, expect, test } from "bun:test";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { SETUPS } from "../../src/assistants/setups.ts";
import { assistantLine, folderGuard, isAssistantLine } from "../../src/setup/command-lines.ts";
import { binary, findTool, Sandbox } from "../support/sandbox.ts";
import { succeed, withNewGit, withOldGit, writeScript } from "./support.ts";
import { lineOf, runWrapped, WRAPPERS } from "./wrappers.ts";

const AWKWARD = `O'Neil’s $HOME \${TZ} (é 日本) & \`x\` [1]; #!`;
const PROMPT = 'Größe 日本語 🙂 it\'s "$(touch ran)" `touch ran` \\ $HOME';
const PAYLOAD = JSON.stringify({ prompt: PROMPT });
const CRASH = "#!/bin/sh\necho panic >&2\nkill -SEGV $$\n";
const ECHO = '#!/bin/sh\nprintf "%s\\n" "$*"; cat\n';
const ENV = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off", LANG: "C.UTF-8" };

const lessCrashNotice = (stderr) => stderr.replace(/.*segmentation fault.*\n/gi, "");

const lacksShells = !process.env.CI && !(findTool("pwsh") && findTool("zsh"));

const CASES = Object.entries(WRAPPERS).flatMap(([platform, assistants]) =>
  Object.entries(assistants).flatMap(([name, wrappers]) =>
    Object.entries(wrappers).map(([shell, wrapper]) => [name, shell, platform, wrapper]),
  ),
);

function start(name, platform, wrapper) {
  const sandbox = new Sandbox({ env: ENV });
  const [bin, project, other] = [`bin ${AWKWARD}`, AWKWARD, `${AWKWARD}2`].map((path) => sandbox.folder(path));
  const context = { ...project.context(), platform, self: [bin.file("convtrack")] };
  const { hooks } = SETUPS[name](context);
  const line = (event, guard) => assistantLine(context, hooks, event, guard);
  // PowerShell here has this system's paths.
  const guardOf = (below) => {
    const guard = folderGuard(context, hooks, project.path, below);
    return platform === "win32" ? guard.replaceAll("\\", "/") : guard;
  };
  async function run(text, folder = project) {
    const [cwd, env] = hooks.projectVariable ? [bin, { [hooks.projectVariable]: folder.path }] : [folder];
    const { status, stdout, stderr } = await runWrapped(cwd, wrapper, text, PAYLOAD, env);
    expect(status).toBe(0);
    expect(cwd.has("ran")).toBe(false);
    // Codex only logs what the shell says of a crash.
    expect(hooks.trustsEachHook ? lessCrashNotice(stderr) : stderr).toBe("");
    return stdout.replaceAll("\uFEFF", "").trim();
  }
  const heard = (event) => `hook ${event} --from ${hooks.from}\n${PAYLOAD}`;
  const quiet = (event) => hooks.quiet?.(event) ?? "";
  return { bin, project, other, hooks, line, guardOf, run, heard, quiet };
}

describe.skipIf(lacksShells).each(CASES)("%s's line in %s", (name, _, platform, wrapper) => {
  test("hands over the payload, and is quiet when the binary is gone or crashes", async () => {
    const { bin, hooks, line, guardOf, run, heard, quiet } = start(name, platform, wrapper);
    // PowerShell is slow to start, and a line differs from the next only in the event's name.
    const events = platform === "win32" ? [hooks.events[1]] : hooks.events;
    const lines = events.flatMap((event) => [undefined, guardOf()].map((guard) => ({ event, guard })));
    for (const [script, expected] of [
      [undefined, quiet],
      [CRASH, quiet],
      [ECHO, heard],
    ]) {
      if (script) writeScript(bin, "convtrack", script);
      const printed = await Promise.all(lines.map(({ event, guard }) => run(line(event, guard))));
      expect(printed).toEqual(lines.map(({ event }) => expected(event)));
    }
    for (const { event, guard } of lines)
      expect([undefined, guardOf()].map((each) => isAssistantLine(line(event, guard), each))).toEqual([
        !guard,
        !!guard,
      ]);
  });

  test("keeps to its folder", async () => {
    const { bin, project, other, hooks, line, guardOf, run, heard, quiet } = start(name, platform, wrapper);
    writeScript(bin, "convtrack", ECHO);
    const [event] = hooks.events;
    const inner = project.sandbox.folder(project.file("src"));
    const guarded = line(event, guardOf(hooks.onlyInRoot));
    const outside = hooks.onlyInRoot ? [other, project] : [other];
    expect(await Promise.all([inner, ...outside].map((folder) => run(guarded, folder)))).toEqual([
      heard(event),
      ...outside.map(() => quiet(event)),
    ]);
  });
});

describe.skipIf(lacksShells)("the real binary", () => {
  const cursorPrompt = (repo, conversation_id) =>
    JSON.stringify({ conversation_id, cursor_version: "3", workspace_roots: [repo.path], prompt: PROMPT });

  test("records a prompt through each of Cursor's wrappers", async () => {
    const repo = new Sandbox({ env: ENV }).repo(AWKWARD);
    succeed(repo, "init", "--assistant", "cursor,claude");
    const installed = (path, event) => lineOf(JSON.parse(repo.read(path)).hooks[event][0]);
    const windows = { ...repo.context(), platform: "win32" };
    const runs = [
      [WRAPPERS.linux.cursor, installed(".cursor/hooks.json", "beforeSubmitPrompt")],
      [WRAPPERS.linux.cursor, installed(".claude/settings.local.json", "UserPromptSubmit")],
      [WRAPPERS.win32.cursor, assistantLine(windows, SETUPS.cursor(windows).hooks, "beforeSubmitPrompt")],
    ].flatMap(([wrappers, line]) => Object.values(wrappers).map((wrapper) => [wrapper, line]));
    for (const [index, [wrapper, line]] of runs.entries()) {
      const { stdout } = await runWrapped(repo, wrapper, line, cursorPrompt(repo, `chat-${index}`));
      expect(stdout.trim()).toBe('{"continue":true}');
    }
    expect(repo.json("status").sessions.map(({ prompts }) => prompts[0].text)).toEqual(runs.map(() => PROMPT));
  });

  test("on Windows, Claude Code's line suits Git's bash, and blocks nothing in Cursor's PowerShell", async () => {
    const { bin, project, line, run, heard } = start("claude", "win32", WRAPPERS.linux.claude.bash);
    writeScript(bin, "convtrack", ECHO);
    expect(await run(line("Stop"))).toBe(heard("Stop"));
    const wrapper = WRAPPERS.win32.cursor["PowerShell, file"];
    // Only 2 blocks.
    expect(await runWrapped(project, wrapper, line("Stop"), PAYLOAD)).toMatchObject({ status: 1, stdout: "" });
  });
});

test.each([
  ["hooks folder", withOldGit],
  ["config", withNewGit],
])(
  "the lines in git's %s work from an awkward path, and a binary that crashes or is gone stops no commit",
  (_, make) => {
    const sandbox = make();
    const [repo, bin] = [sandbox.repo(AWKWARD), sandbox.folder(`bin ${AWKWARD}`)];
    const copy = bin.file("convtrack");
    copyFileSync(binary, copy);
    chmodSync(copy, 0o755);
    repo.exec([copy, "init", "--assistant", "claude"]);
    repo.convtrack("config", "set", "commitScope", "all");
    const input = JSON.stringify({ session_id: "s", cwd: repo.path, prompt: "Größe 日本語" });
    repo.convtrack("hook", "UserPromptSubmit", "--from", "claude", { input });
    repo.write({ "a.txt": "a" }).commit("Add");
    expect(repo.flush().message()).toContain("Größe 日本語");
    for (const script of [CRASH, undefined]) {
      rmSync(copy);
      if (script) writeScript(bin, "convtrack", script);
      const { status, stdout, stderr } = repo.exec(["git", "commit", "-q", "--amend", "-m", "Again"]);
      expect([status, stdout, lessCrashNotice(stderr)]).toEqual([0, "", ""]);
    }
  },
);
