import { describe, expect, test } from "bun:test";
import { binary } from "../support/sandbox.ts";
import { promptsOn, query, shop } from "../support/shop.ts";

const ACTION = JSON.stringify({
  tool: { name: "Edit", parameters: { file_path: "src/app.ts", old_string: "old", new_string: "new" } },
  result: { ok: true },
});

const recorded = (repo) => {
  const { assistant, prompts, files_written, ended_at } = repo.json("show");
  return [assistant, prompts.map(({ text }) => text), files_written, ended_at !== null];
};

describe("the generic adapter", () => {
  test.each([
    [["start", "action", "end"]],
    [["SessionStart", "post-tool-use", "SessionEnd"]],
    [["onSessionStart", "onFileChange", "onSessionEnd"]],
    [["open", "changed", "close"]],
  ])("records a session through %j", ([start, action, end]) => {
    const platformHooks = { mine: { sessionStart: "open", toolUse: "changed", sessionEnd: "close" } };
    const { repo, sandbox } = shop({ settings: start === "open" ? { platformHooks } : {} });
    repo.convtrack("hook", start, '{"initialMessage":"My task"}');
    repo.convtrack("hook", action, sandbox.folder().write({ "action.json": ACTION }).file("action.json"));
    repo.convtrack("hook", end);
    expect(recorded(repo)).toEqual(["generic", ["My task"], ["src/app.ts"], true]);
  });

  test("starts a session on the first action, and a new one after the end", () => {
    const { repo } = shop();
    for (const _ of [1, 2]) {
      repo.convtrack("hook", "action", { input: ACTION });
      repo.convtrack("hook", "end");
    }
    repo.convtrack("hook", "end");
    expect(repo.json("sessions").sessions).toHaveLength(2);
  });

  test("leaves out the edit of a failed action", () => {
    const { repo } = shop();
    repo.convtrack("hook", "action", ACTION.replace("true", "false"));
    expect(recorded(repo)).toEqual(["generic", [], [], false]);
  });

  test("does not wait on a stdin that stays open", async () => {
    const { repo, sandbox } = shop();
    const child = Bun.spawn([binary, "hook", "start"], { cwd: repo.path, env: sandbox.env, stdin: "pipe" });
    expect(await child.exited).toBe(0);
    expect(repo.json("sessions").sessions).toHaveLength(1);
  });

  test("says what it recorded, or why not, with --verbose", () => {
    const { repo } = shop();
    const say = (...args) => repo.convtrack("hook", ...args, "--verbose").stderr;
    expect(say("end")).toBe("Not recorded: no session is open here.\n");
    expect(say("action", "{oops")).toBe("Not recorded: the payload is not JSON, or is cut off.\n");
    expect(say("action", ACTION)).toMatch(/^Recorded a call of Edit that changed 1 file in generic session \w{8}\.\n$/);
  });
});

describe("monitor", () => {
  test("records what its command changes, and passes the exit status on", () => {
    const { repo } = shop({ files: { ".gitignore": "*.log\n", "notes.md": "Notes\n" } });
    repo.write({ "mine.txt": "mine\n" });
    const { status, stdout } = repo.convtrack(
      "monitor",
      "Add notes",
      "--",
      "sh",
      "-c",
      "echo hi; echo More >> notes.md; echo x > a.log; exit 7",
    );
    expect([status, stdout]).toEqual([7, "hi\n"]);
    expect(recorded(repo)).toEqual(["generic", ["Add notes"], ["notes.md"], true]);
    expect(query(repo, "SELECT evidence, after FROM edits")).toEqual([
      { evidence: "inferred", after: "Notes\nMore\n" },
    ]);
    expect(repo.git("branch", "--format=%(refname:short)")).toBe("main");
    repo.git("commit", "-qam", "Notes");
    expect(promptsOn(repo)).toEqual(["Add notes"]);
  });

  test("runs the user's shell, and sees a file that is committed at once", () => {
    const { repo } = shop();
    repo.convtrack("monitor", "By shell", {
      input: "echo More >> notes.md && git -c core.hooksPath=/dev/null commit -qam More\n",
      env: { SHELL: "/bin/sh" },
    });
    expect(recorded(repo)[2]).toEqual(["notes.md"]);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGHUP", 129],
  ])("records while it runs, and ends the session on %s", async (signal, status) => {
    const { repo } = shop();
    const child = repo.spawn([binary, "monitor", "Long job", "--", "sh", "-c", "echo More >> notes.md; exec sleep 60"]);
    while (!repo.convtrack("show").stdout.includes("notes.md")) await Bun.sleep(100);
    child.kill(signal);
    expect(await child.exited).toBe(status);
    expect(recorded(repo)[3]).toBe(true);
  });

  test("does not count again what a hook has recorded", async () => {
    const { repo, session, sandbox } = shop();
    const child = Bun.spawn([binary, "monitor", "Watch", "--", "sh", "-c", "echo ready; cat"], {
      cwd: repo.path,
      env: sandbox.env,
      stdin: "pipe",
      stderr: "ignore",
    });
    await child.stdout.getReader().read();
    session.prompt("Raise it").edit("config.ts", "= 30", "= 60").stop();
    child.stdin.end();
    await child.exited;
    expect(query(repo, "SELECT path, evidence FROM edits")).toEqual([{ path: "config.ts", evidence: "exact" }]);
  });
});
