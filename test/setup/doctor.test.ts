import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { copyFileSync, rmSync, utimesSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { hasNewGit, playTurn, succeed, withNewGit, withOldGit } from "./support.ts";

function start(sandbox = new Sandbox(), ...flags) {
  const repo = sandbox.repo();
  succeed(repo, "init", ...flags);
  return { sandbox, repo, home: sandbox.folder(sandbox.home), data: sandbox.folder(sandbox.data) };
}

/** What `doctor` says has failed, as one text. Its exit status must agree. */
function failures(repo) {
  const { status, stdout } = repo.convtrack("doctor", "--json");
  const failed = JSON.parse(stdout).checks.filter((check) => check.status === "failed");
  expect(status).toBe(failed.length ? 1 : 0);
  return failed.map(({ subject, message, hint }) => `${subject}: ${message} ${hint}`).join("\n");
}

function writeRollout(home, cwd, id = crypto.randomUUID()) {
  const name = `.codex/sessions/2027/01/02/rollout-2027-01-02T08-00-00-${id}.jsonl`;
  const timestamp = new Date().toISOString();
  home.write({
    [name]: `${JSON.stringify({ timestamp, type: "session_meta", payload: { id, timestamp, cwd, originator: "codex" } })}\n`,
  });
  return home.file(name);
}

test("it passes after init, and its test event is no session", () => {
  const { repo } = start();
  expect(succeed(repo, "doctor")).toMatch(
    /test event went through[\s\S]*Claude Code +hooks are in place; no event yet/,
  );
  expect(repo.json("sessions", "--all").sessions).toEqual([]);
  playTurn(repo);
  expect(succeed(repo, "doctor")).toContain("last event");
});

test("it fails before init", () => {
  expect(failures(new Sandbox().repo())).toContain("`convtrack init`");
});

test.each([
  ["the settings file is deleted", { ".claude/settings.local.json": null }, "settings.local.json lacks our hooks"],
  ["a git hook is deleted", { ".git/hooks/post-commit": null }, "Git: hooks are missing"],
])("when %s it says so, and the command that it suggests mends it", (_, damage, message) => {
  const { repo } = start(withOldGit());
  const found = failures(repo.write(damage));
  expect(found).toContain(message);
  succeed(repo, ...found.match(/`convtrack (.*?)`/)[1].split(" "));
  expect(failures(repo)).toBe("");
});

test.each([
  [{ ".claude/settings.json": '{"disableAllHooks": true}' }, "turned off by disableAllHooks"],
  [{ ".claude/settings.local.json": "{ // mine\n}" }, "invalid JSON on line 1"],
  [{ ".talk/config.json": '{"enabled": false}' }, "enabled is false"],
  [{ ".talk/config.json": "{\n  enabled\n}" }, "config.json:2"],
])("it names %j", (files, message) => {
  expect(failures(start().repo.write(files))).toContain(message);
});

test.skipIf(!hasNewGit && !process.env.CI)("it notices a hook that git's config turns off", () => {
  const { repo } = start(withNewGit(), "--global");
  expect(failures(repo)).toBe("");
  repo.git("config", "hook.convtrack-post-commit.enabled", "false");
  expect(failures(repo)).toContain("hook.convtrack-post-commit.enabled is false");
});

test("it notices that the hooks call a binary that is gone", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  const copy = sandbox.folder("bin").file("convtrack");
  copyFileSync(binary, copy);
  repo.exec([copy, "init"]);
  expect(failures(repo)).toBe("");
  rmSync(copy);
  expect(failures(repo)).toContain(`hooks call ${copy}, which is missing`);
});

test("it names a corrupt store, a locked one, an unusable data folder and an event that was set aside", () => {
  const corrupt = start();
  corrupt.data.write({ "store.db": "not a database, but long enough to be taken for one".repeat(50) });
  for (const name of ["store.db-wal", "store.db-shm"]) rmSync(corrupt.data.file(name), { force: true });
  expect(failures(corrupt.repo)).toContain("is corrupt");

  const locked = start();
  using holder = new Database(locked.data.file("store.db"));
  holder.run("BEGIN IMMEDIATE");
  expect(failures(locked.repo)).toContain("is locked");

  const blocked = start();
  rmSync(blocked.data.file("inbox"), { recursive: true, force: true });
  blocked.data.write({ inbox: "" });
  expect(failures(blocked.repo)).toContain("cannot be written");

  const { repo } = start();
  repo.convtrack("hook", "PostToolUse", "--from", "claude", { input: '{"session_id": "cut o' });
  expect(failures(repo)).toContain("set aside");
});

test("it notices an assistant that writes transcripts here while no event of it arrives", () => {
  const { sandbox, repo, home } = start(new Sandbox(), "--assistant", "codex");
  utimesSync(writeRollout(home, repo.path), 1000, 1000);
  writeRollout(home, sandbox.repo("elsewhere").path);
  expect(failures(repo)).toBe("");

  const id = crypto.randomUUID();
  writeRollout(home, repo.path, id);
  new ClaudeSession(repo).prompt("Another assistant's event proves nothing");
  expect(failures(repo)).toMatch(/^Codex: .*no event has arrived.*\/hooks/);

  const payload = { session_id: id, cwd: repo.path, turn_id: "1", prompt: "Hello" };
  repo.convtrack("hook", "UserPromptSubmit", "--from", "codex", { input: JSON.stringify(payload) });
  expect(failures(repo)).toBe("");
});

test("init mentions history only when there is some", () => {
  const { repo, home } = start();
  expect(succeed(repo, "init")).not.toContain("import");
  writeRollout(home, repo.path);
  expect(succeed(repo, "init")).toContain("Found 1 past transcript. `convtrack import`");
});

test.each([
  ["https://abc.supabase.co/", {}, "ok", "go to https://abc.supabase.co/functions/v1/open-brain-rest/ingest"],
  ["https://abc.supabase.co/rest/v1/", {}, "ok", "go to https://abc.supabase.co/functions/v1/open-brain-rest/ingest"],
  ["https://abc.supabase.co/functions/v1/open-brain-mcp?key=k", {}, "ok", ".co/functions/v1/open-brain-rest/ingest"],
  ["http://brain.example", {}, "failed", "over plain http"],
  ["https://abc.supabase.co", { ".talk/sensitivity-patterns.json": "{" }, "failed", "sensitivity-patterns.json:1"],
])("ingest to %s, with %j, is checked before any session ends", (SUPABASE_URL, files, status, message) => {
  const repo = new Sandbox({ env: { SUPABASE_URL, MCP_ACCESS_KEY: "0123456789" } }).repo().write(files);
  const { checks } = JSON.parse(repo.convtrack("doctor", "--json").stdout);
  expect(checks.filter(({ subject }) => subject === "Ingest")).toMatchObject([
    { status, message: expect.stringContaining(message) },
  ]);
});
