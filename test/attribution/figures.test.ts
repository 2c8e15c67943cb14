import { expect, test } from "bun:test";
import { DAY, HOUR } from "../../src/text/format.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";

const TRAILER =
  "\n\nCo-Authored-By: Claude Opus <noreply@anthropic.com>\nCo-Authored-By: Claude Shannon <cs@example.com>";

const lines = (repo) => {
  const { ai_lines, added_lines } = repo.json("stats").total;
  return [ai_lines, added_lines];
};
const latest = (repo) => repo.json("log", "-n", "1").commits[0];

/** One commit from long before the hooks were installed. */
function hooked(message = "Start") {
  const repo = new Sandbox().repo("shop", null);
  commitAt(repo.write({ "old.ts": code("old") }), MARCH, message);
  return installGitHooks(repo);
}

function topic() {
  const repo = hooked();
  repo.git("switch", "-qc", "topic");
  new ClaudeSession(repo).prompt("Add tax").write("tax.ts", code("tax")).stop();
  repo.commit("Tax");
  repo.write({ "mine.ts": code("mine") }).commit("Mine");
  return repo.flush();
}

test("the share is the same whichever commands ran before", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null);
  commitAt(repo.write({ "old.ts": code("old") }), MARCH - DAY);
  new ClaudeTranscript(sandbox, repo.path, { at: MARCH }).prompt("Add tax").write("tax.ts", code("tax"));
  commitAt(repo.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  repo.json("import");
  expect(lines(repo)).toEqual([4, 4]);
  commitAt(repo.write({ "pulled.ts": code("pulled") }), MARCH + DAY);
  const before = repo.json("stats");
  expect(before.share_of).toMatchObject({ commits: 2, unrecorded_commits: 1, unrecorded_lines: 4 });
  repo.json("log");
  repo.json("blame", "old.ts");
  expect(repo.json("stats")).toEqual(before);
  expect(sandbox.folder().json("stats", "--all").total).toEqual(before.total);
  repo.git("reset", "-q", "--hard", "HEAD~");
  expect(lines(repo)).toEqual([4, 4]);
});

const RESTACK =
  "a=$(git commit-tree HEAD~^{tree} -p main -m one); git reset -q --keep $(git commit-tree HEAD^{tree} -p $a -m two)";

test.each([
  ["an amend", "git commit -q --amend -m Other"],
  ["an amend that is undone", "git commit -q --amend -m Other; git reset -q --hard HEAD@{1}"],
  ["a rebase", "GIT_COMMITTER_NAME=Other git rebase -qf main"],
  ["commit-tree", RESTACK],
  ["a squash", "git switch -q main; git merge -q --squash topic; git commit -qm Both"],
])("work counts once after %s, whether or not a branch keeps the original", (_, commands) => {
  const repo = topic();
  repo.git("branch", "backup");
  expect(repo.exec(["sh", "-ec", commands]).status).toBe(0);
  expect(lines(repo.flush())).toEqual([4, 8]);
  repo.git("branch", "-qD", "backup");
  expect(lines(repo)).toEqual([4, 8]);
});

test("lock files, and generated and vendored ones, count for nobody", () => {
  const repo = hooked();
  new ClaudeSession(repo)
    .prompt("Add tax")
    .write("tax.ts", code("tax"))
    .write("vendor/lib.ts", code("lib"))
    .write("api/client.ts", code("client"))
    .stop();
  repo.write({ "package-lock.json": code("lock"), "go.sum": code("sum"), "mine.ts": code("mine") }).commit("Work");
  expect(lines(repo)).toEqual([8, 12]);
  repo.write({ ".gitattributes": "api/** linguist-generated\n" });
  expect(lines(repo)).toEqual([4, 8]);
  expect(latest(repo)).toMatchObject({ ai_lines: 4, added_lines: 8, sessions: [{ ai_lines: 4 }] });
  expect(repo.json("report", "HEAD").commits).toMatchObject([{ ai_lines: 4, added_lines: 8 }]);
  expect(repo.json("why", "vendor/lib.ts:1").ai.prompt).toBe("Add tax");
  repo.write({ ".gitattributes": "vendor/** -linguist-vendored\nmine.ts linguist-vendored=true\n" });
  expect(lines(repo)).toEqual([12, 12]);
});

test("a commit that nobody recorded is not a zero, and one made by hand under the hooks is", () => {
  const repo = hooked(`Start${TRAILER}`);
  repo.write({ "mine.ts": code("mine") }).commit("Mine");
  expect(repo.json("log").commits).toMatchObject([
    { ai_lines: 0, recorded: true, ai_co_authors: [] },
    { ai_lines: 0, added_lines: 4, recorded: false, ai_co_authors: ["Claude Opus"] },
  ]);
  expect(repo.convtrack("log").stdout).toMatch(
    /0 of 4 added lines by AI\n.* 4 added lines, not recorded · co-authored by Claude Opus\n$/,
  );
  expect(repo.json("report", "HEAD~").commits).toMatchObject([{ ai_lines: null, ai_co_authors: ["Claude Opus"] }]);
  expect(repo.json("why", "old.ts:1")).toMatchObject({ ai: null, recorded: false, ai_co_authors: ["Claude Opus"] });
  expect(repo.json("why", "mine.ts:1")).toMatchObject({ ai: null, recorded: true });
  expect(repo.convtrack("blame", "old.ts").stdout).toContain("Not recorded: 4 lines.");

  repo.write({ "other.ts": code("other") }).commit(`By an assistant with no hooks${TRAILER}`);
  repo.flush().git("rebase", "-qf", "--root", { env: { GIT_COMMITTER_NAME: "Other" } });
  expect(repo.json("log").commits.map(({ recorded }) => recorded)).toEqual([false, true, false]);
});

test("git-ai's note stands in for ours in log, stats and the report", () => {
  const repo = hooked();
  new ClaudeSession(repo).prompt("Hello").stop();
  repo.write({ "theirs.ts": code("theirs") }).git("add", "-A");
  repo.git("reset", "-q", repo.git("commit-tree", repo.git("write-tree"), "-p", "HEAD", "-m", "Theirs"));
  expect(lines(repo)).toEqual([0, 4]);
  const prompts = { abcd: { agent_id: { tool: "cursor", id: "their-session", model: "m" } } };
  const note = `theirs.ts\n  abcd 2-999999,9-2\n---\n${JSON.stringify({ schema_version: "authorship/3.0.0", prompts })}`;
  repo.git("notes", "--ref=ai", "add", "-m", note);
  expect(latest(repo)).toMatchObject({ recorded: true, ai_lines: 4, sessions: [{ assistant: "cursor" }] });
  expect(lines(repo)).toEqual([4, 4]);
  expect(repo.json("report", "HEAD").commits).toMatchObject([{ ai_lines: 4, added_lines: 4 }]);
});

test("pr withholds imported prompts, and says so, unless it is given --imported", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null);
  commitAt(repo.write({ "old.ts": code("old") }), MARCH - DAY);
  repo.git("switch", "-qc", "topic");
  const transcript = new ClaudeTranscript(sandbox, repo.path, { at: MARCH });
  transcript.prompt("Private chat").reply("So").prompt("Levy duty").write("tax.ts", code("tax"));
  commitAt(repo.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  repo.json("import");
  const body = (...flags) => repo.json("pr", "--dry-run", ...flags).body;
  expect(body()).toContain("Withheld: 1 prompt from imported history");
  expect(body()).not.toMatch(/Levy|No prompts/);
  expect(body("--imported")).toContain("1. `Levy duty`");
  expect(body("--imported")).not.toMatch(/Private|Withheld/);
  repo.json("forget", transcript.id);
  expect(body("--imported")).toContain("No prompts are recorded");
});
