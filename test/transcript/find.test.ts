import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { basename } from "node:path";
import { findTranscripts } from "../../src/transcript/find.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Claude, codex, copilot, cursor, gemini, jsonl } from "./records.ts";

function setUp() {
  const sandbox = new Sandbox();
  const home = sandbox.folder(sandbox.home);
  let time = 1_800_000_000;
  const keep = (name, content) => {
    home.write({ [name]: Array.isArray(content) ? jsonl(content) : content });
    utimesSync(home.file(name), ++time, time);
  };
  const keepClaude = (cwd, text, sessionId) => {
    const c = new Claude({ cwd, sessionId });
    keep(`.claude/projects/any/${c.id}.jsonl`, [c.user(text)]);
    return c.id;
  };
  return { sandbox, repo: sandbox.repo("my shop.v2"), home, keep, keepClaude };
}

const prompts = (folder, ...args) => folder.convtrack("read", "--user", ...args).stdout.match(/^[^<\n].*/gm);

test("every assistant's transcripts are found, each session once, with the folder that it was held in", async () => {
  const { repo, home, keep, keepClaude } = setUp();
  const cwd = repo.path;
  keepClaude(cwd, "Hi", "c1");
  const rollout = jsonl([codex.meta({ cwd })]);
  const day = ".codex/sessions/2026/06/01/rollout-2026-06-01T10-00-00";
  keep(`${day}-both.jsonl.zst`, Bun.zstdCompressSync(rollout));
  keep(`${day}-both.jsonl`, rollout);
  keep(`${day}-thread_reverted.jsonl.zst`, Bun.zstdCompressSync(rollout));
  keep(".codex/archived_sessions/rollout-archived.jsonl", rollout);
  keep(".gemini/tmp/shop/.project_root", cwd);
  keep(".gemini/tmp/shop/chats/session-a.json", [gemini.header()]);
  keep(".gemini/tmp/shop/chats/session-a.jsonl", [gemini.header()]);
  keep(".gemini/projects.json", JSON.stringify({ projects: { [cwd]: "shop" } }));
  keep(`.gemini/tmp/${Bun.SHA256.hash(cwd, "hex")}/chats/session-b.json`, [gemini.header()]);
  keep(`.cursor/projects/${cwd.slice(1).replace(/\W/g, "-")}/agent-transcripts/u1/u1.jsonl`, [cursor("user", "Hi")]);
  keep(".copilot/session-state/p1/events.jsonl", [copilot("session.start", { context: { cwd } })]);
  const workspace = ".vscode-server/data/User/workspaceStorage/w";
  keep(`${workspace}/workspace.json`, JSON.stringify({ folder: Bun.pathToFileURL(cwd) }));
  keep(`${workspace}/chatSessions/v1.json`, [{ sessionId: "v1", requests: [] }]);
  for (const name of ["v1", "v2"])
    keep(`${workspace}/GitHub.copilot-chat/transcripts/${name}.jsonl`, [
      copilot("session.start", { vscodeVersion: "1" }),
    ]);

  const found = findTranscripts(home.context()).reverse();
  expect(found.map(({ assistant, path }) => `${assistant} ${basename(path).replace(/-2026.*00/, "")}`)).toEqual([
    "claude c1.jsonl",
    ...["codex rollout-both.jsonl", "codex rollout-thread_reverted.jsonl.zst", "codex rollout-archived.jsonl"],
    ...["gemini session-a.jsonl", "gemini session-b.json", "cursor u1.jsonl", "copilot events.jsonl"],
    ...["vscode v1.json", "vscode v2.jsonl"],
  ]);
  for (const { assistant, path } of found) expect(await openTranscript(path)).toMatchObject({ assistant, cwd });
});

test("with no argument, the running session is read, or else this repository's latest", () => {
  const { sandbox, repo, keep, keepClaude } = setUp();
  expect(repo.convtrack("read", "--user")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No assistant"),
  });
  const running = keepClaude(repo.path, "Running");
  keepClaude(repo.file("src"), "Latest");
  keep(".copilot/session-state/blank/events.jsonl", [copilot("session.start", { context: { cwd: repo.path } })]);
  keepClaude(sandbox.repo("other").path, "Elsewhere");
  keep(".claude/projects/any/agent-a.jsonl", [
    new Claude({ cwd: repo.path, isSidechain: true, agentId: "a" }).user("Sub"),
  ]);
  expect(prompts(repo)).toEqual(["Latest"]);
  expect(prompts(repo, { env: { CLAUDE_CODE_SESSION_ID: running } })).toEqual(["Running"]);

  const meta = codex.meta();
  keep(`.codex/sessions/2026/06/01/rollout-x-${meta.payload.id}.jsonl`, [meta, codex.prompt("Inner")]);
  const env = { CLAUDE_CODE_SESSION_ID: running, CODEX_THREAD_ID: meta.payload.id };
  expect(prompts(repo, { env })).toEqual(["Inner"]);
});

test("a session is named by any unique prefix of its id", () => {
  const { repo, keep, keepClaude } = setUp();
  keepClaude("/a", "First", "0123aa");
  keepClaude("/b", "Second", "0123bb");
  const chat = [gemini.header({ sessionId: "feedbeef-1234" }), gemini.user("u", "Third")];
  keep(".gemini/tmp/p/chats/session-2026-06-01T10-00-feedbeef.jsonl", chat);
  expect(prompts(repo, "0123a")).toEqual(["First"]);
  expect(prompts(repo, "feedbeef-12")).toEqual(["Third"]);
  expect(repo.convtrack("read", "0123", "--user").stderr).toContain("More than one session begins with 0123");
  expect(repo.convtrack("read", "ffff", "--user")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no session that begins"),
  });
});

test("--subagents puts their work where it began, and their briefs are not the person's words", () => {
  const { repo, keep } = setUp();
  const c = new Claude({ sessionId: "parent" });
  const sub = new Claude({ sessionId: "parent", isSidechain: true, agentId: "a1" });
  const opening = [c.user("Go"), c.use("t", "Task", { prompt: "Look" })];
  keep(".claude/projects/p/parent/subagents/agent-a1.jsonl", [
    sub.user("Look"),
    sub.call("Bash", { command: "ls" }, "a"),
  ]);
  keep(".claude/projects/p/agent-a2.jsonl", [new Claude({ isSidechain: true, agentId: "a2" }).assistant("Not ours")]);
  keep(".claude/projects/p/parent.jsonl", [opening, c.result("t", "Found"), c.assistant("Done")]);
  const read = (...flags) => repo.convtrack("read", "parent", "--user", ...flags).stdout;
  const tags = (...flags) =>
    read(...flags)
      .match(/^<\w+/gm)
      .join("");
  expect(tags("--assistant", "--tools")).toBe("<user_1<task_2<assistant_3");
  expect(tags("--assistant", "--tools", "--subagents")).toBe("<user_1<task_2<brief_3<bash_4<assistant_5");
  expect(tags("--assistant", "--tools", "--subagents", "--last", "2")).toBe("<bash_1<assistant_2");
  expect(tags("--subagents")).toBe("<user_1");
  expect(read("--tools", "--subagents")).toContain("[subagent a1]\nls\n→ a");
});
