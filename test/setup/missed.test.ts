/** Sessions for which no hook fires, as when an assistant has not been told to trust them. */
import { expect, test } from "bun:test";
import { ClaudeTranscript, code, rows } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { playTurn, succeed } from "./support.ts";

const HOOKS = ".claude/settings.local.json";

function start(...flags) {
  const repo = new Sandbox().repo();
  succeed(repo, "init", "--assistant", "claude", ...flags);
  return repo;
}

function silentTurn(repo, name, transcript = new ClaudeTranscript(repo.sandbox, repo.path)) {
  // Each step is apart from the last even by the system's coarse clock for files.
  Bun.sleepSync(25);
  transcript.prompt(`Add the ${name}`).write(`${name}.js`, code(name)).reply("Done.");
  repo.write({ [`${name}.js`]: code(name) });
  Bun.sleepSync(25);
  return transcript;
}

const carriedBy = (repo) => {
  repo.commit("Work");
  return [...repo.message().matchAll(/• (.*)/g)].map(([, prompt]) => prompt);
};

const stored = (repo) => rows(repo.flush(), "SELECT text FROM prompts ORDER BY at");

test.each([[[]], [["--global"]]])("after init %p, the very first commit has such a session's prompts", (flags) => {
  const repo = start(...flags);
  const transcript = silentTurn(repo, "tax");
  expect(carriedBy(repo)).toEqual(["Add the tax"]);
  expect(repo.flush().json("why", "tax.js:2").ai).toMatchObject({ prompt: "Add the tax", evidence: "exact" });
  expect(repo.json("status").total_uncommitted_prompts).toBe(0);

  silentTurn(repo, "fee", transcript);
  silentTurn(repo, "tip");
  expect(repo.json("status").total_uncommitted_prompts).toBe(2);
  expect(carriedBy(repo)).toEqual(expect.arrayContaining(["Add the fee", "Add the tip"]));
  expect(repo.json("status").total_uncommitted_prompts).toBe(0);
  expect(repo.json("import").prompts).toBe(0);
  expect(stored(repo).sort()).toEqual(["Add the fee", "Add the tax", "Add the tip"]);
});

test("status says so until an event arrives", () => {
  const repo = start();
  expect(repo.json("status").missed_sessions).toEqual([]);
  silentTurn(repo, "tax");
  expect(succeed(repo, "status")).toMatch(
    /will carry 1 prompt[\s\S]*being missed[\s\S]*Claude Code: 1 session taken in/,
  );
  repo.commit("Work");
  expect(succeed(repo, "status")).not.toContain("No prompts are waiting");
  expect(repo.json("status").missed_sessions).toEqual([
    { assistant: "claude", sessions: 1, taken_in: 1, hint: expect.stringContaining("trusts the folder") },
  ]);
  playTurn(repo);
  expect(repo.json("status").missed_sessions).toEqual([]);
});

test("a turn that is still running is taken in as far as it has come, and the rest later", () => {
  const repo = start();
  const transcript = new ClaudeTranscript(repo.sandbox, repo.path).prompt("Add the tax");
  expect(repo.json("status")).toMatchObject({ missed_sessions: [], total_uncommitted_prompts: 0 });
  transcript.reply("On it.");
  expect(repo.json("status").sessions).toMatchObject([{ in_next_commit: false }]);
  transcript.write("tax.js", code("tax"));
  repo.write({ "tax.js": code("tax") });
  expect(repo.json("status").sessions).toMatchObject([{ in_next_commit: true }]);
});

test("a subagent's edit brings its session's prompt", () => {
  const repo = start();
  const transcript = new ClaudeTranscript(repo.sandbox, repo.path).prompt("Delegate the tax").reply("On it.");
  silentTurn(repo, "tax", transcript.subagent());
  expect(carriedBy(repo)).toEqual(["Delegate the tax"]);
});

test("the worker of a commit takes in what that commit's own hook did not", () => {
  const repo = start();
  silentTurn(repo, "tax");
  const input = JSON.stringify({ commit: repo.git("rev-parse", "HEAD") });
  const envelope = JSON.stringify({ name: "post-commit", at: Date.now(), cwd: repo.path, variables: {} });
  const event = `${envelope}\n${input}`;
  repo.write({ [`${repo.sandbox.data}/inbox/${Date.now()}-1-a-${event.length}.event`]: event });
  repo.sandbox.folder().flush();
  expect(rows(repo, "SELECT text FROM prompts JOIN pending ON prompt_id = id")).toEqual(["Add the tax"]);
});

test("hooks that start to work do not cost the session before them its prompts", () => {
  const repo = start();
  silentTurn(repo, "tax");
  const prompt = playTurn(repo);
  expect(carriedBy(repo)).toEqual(["Add the tax", prompt]);
});

test("a session from before init, of another folder or of an assistant that is not set up is passed over", () => {
  const repo = new Sandbox().repo();
  const early = silentTurn(repo, "tax");
  succeed(repo, "init", "--assistant", "codex");
  silentTurn(repo, "fee");
  succeed(repo, "init", "--assistant", "claude");
  silentTurn(repo, "tip", early);
  silentTurn(repo.sandbox.repo("blog"), "post");
  expect(repo.json("status").missed_sessions).toEqual([]);
  expect(carriedBy(repo)).toEqual([]);
  expect(stored(repo)).toEqual([]);
});

const swapping = (path, text) => (repo) => {
  const before = repo.has(path) ? repo.read(path) : null;
  repo.write({ [path]: text });
  return () => repo.write({ [path]: before });
};

const SWITCHES = {
  "the repository's settings": swapping(".talk/config.json", '{"enabled": false}'),
  "the user's settings": swapping("../home/.config/convtrack/config.json", '{"enabled": false}'),
  "deleting the hooks": swapping(HOOKS, null),
  "the assistant's switch": (repo) =>
    swapping(HOOKS, JSON.stringify({ ...JSON.parse(repo.read(HOOKS)), disableAllHooks: true }))(repo),
};

test.each(Object.entries(SWITCHES))("what ran while %s had recording off stays out, also afterwards", (_, turnOff) => {
  const repo = start();
  const turnOn = turnOff(repo);
  const transcript = silentTurn(repo, "secret");
  turnOn();
  silentTurn(repo, "sequel", transcript);
  silentTurn(repo, "fork", transcript.fork());
  expect(repo.json("status").missed_sessions).toMatchObject([{ sessions: 2, taken_in: 0 }]);
  silentTurn(repo, "tax");
  expect(carriedBy(repo)).toEqual(["Add the tax"]);

  turnOff(repo);
  silentTurn(repo, "hidden");
  expect(carriedBy(repo)).toEqual([]);
  expect(stored(repo)).toEqual(["Add the tax"]);
});

test("a file that had recording off counts after it is deleted, and so does a variable that a command saw", () => {
  const repo = new Sandbox().repo().write({ ".env.local": "TRACKER_ENABLED=false\n" });
  succeed(repo, "init", "--assistant", "claude");
  silentTurn(repo, "secret");
  repo.write({ ".env.local": null });
  expect(stored(repo)).toEqual([]);
  const transcript = silentTurn(repo, "hidden");
  succeed(repo, "status", { env: { TRACKER_ENABLED: "false" } });
  silentTurn(repo, "sequel", transcript);
  expect(stored(repo)).toEqual([]);
});

test("where hooks have been firing, a session that sent nothing is named but stays out", () => {
  const repo = start();
  const prompt = playTurn(repo);
  silentTurn(repo, "secret");
  expect(carriedBy(repo)).toEqual([prompt]);
  expect(repo.json("status").missed_sessions).toMatchObject([{ sessions: 1, taken_in: 0 }]);
  expect(stored(repo)).toEqual([prompt]);
});

test("a session that its hooks report is not missed", () => {
  const repo = start();
  const { id } = silentTurn(repo, "tax");
  const input = JSON.stringify({ session_id: id, cwd: repo.path, prompt: "Add the tax" });
  repo.convtrack("hook", "UserPromptSubmit", "--from", "claude", { input });
  expect(repo.json("status")).toMatchObject({ missed_sessions: [], total_uncommitted_prompts: 1 });
});

test("what was forgotten does not come back", () => {
  const repo = start();
  const transcript = silentTurn(repo, "secret", silentTurn(repo, "fee"));
  succeed(repo.flush(), "forget", transcript.id, "--prompt", "2");
  silentTurn(repo, "tip", transcript);
  expect(stored(repo)).toEqual(["Add the fee", "Add the tip"]);
  succeed(repo, "forget", transcript.id);
  silentTurn(repo, "tax", transcript);
  expect(carriedBy(repo)).toEqual([]);
  expect(repo.json("status").missed_sessions).toEqual([]);
  expect(stored(repo)).toEqual([]);
});

test.each([[[]], [["--global"]]])("after init %p, a session whose own commit had recording off stays out", (flags) => {
  const repo = start(...flags);
  const transcript = silentTurn(repo, "secret");
  repo.commit("Work", { env: { TRACKER_ENABLED: "false" } });
  silentTurn(repo, "sequel", transcript);
  expect(carriedBy(repo)).toEqual([]);
  expect(stored(repo)).toEqual([]);
});

test("so does one whose hooks' first events had it off", () => {
  const repo = start();
  const { id } = silentTurn(repo, "secret");
  const input = JSON.stringify({ session_id: id, cwd: repo.path, prompt: "Add the secret" });
  repo.convtrack("hook", "UserPromptSubmit", "--from", "claude", { input, env: { TRACKER_ENABLED: "false" } });
  expect(carriedBy(repo)).toEqual([]);
  expect(stored(repo)).toEqual([]);
});
