/** A forgotten prompt is still in old commit messages, and must never be copied out of them. */
import { describe, expect, test } from "bun:test";
import { writeScript } from "../setup/support.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { promptsOn, shop } from "../support/shop.ts";

const KEPT = `Raise the timeout, see #12 and qZ8vK2mXw9RtL4nB7yHc3Fd6, ${"and so on ".repeat(12)}`;
const PRIVATE = "Note that Zanzibar is the codename";
const isKept = expect.stringMatching(/^Raise the timeout/);

/** On `topic`, a commit by hand and then one with both prompts, of which the second is forgotten. */
function forgotten(...which) {
  const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
  repo.git("switch", "-qc", "topic");
  repo.write({ "mine.txt": "mine\n" }).commit("By hand");
  session.prompt(KEPT).edit("config.ts", "= 30", "= 60").stop();
  session.prompt(PRIVATE).edit("notes.md", "Notes", "Better notes").stop();
  repo.commit("Work");
  expect(promptsOn(repo)).toEqual([isKept, PRIVATE]);
  repo.json("forget", session.id, ...which);
  return { repo, session };
}

function rebase(repo, action) {
  const bin = repo.sandbox.folder("bin");
  writeScript(bin, "todo", `#!/bin/sh\nsed '2s/^pick/${action}/' "$1" > "$1.new"; mv "$1.new" "$1"\n`);
  repo.git("rebase", "-i", "main", { env: { GIT_SEQUENCE_EDITOR: bin.file("todo"), GIT_EDITOR: "true" } });
}

const editing = { env: { GIT_EDITOR: "true" } };

const REWRITES = {
  "amend -m": (repo) => repo.git("commit", "--amend", "-m", "Work"),
  "amend --no-edit": (repo) => repo.git("commit", "--amend", "--no-edit"),
  "amend in the editor, with --no-verify": (repo) => repo.git("commit", "--amend", "--no-verify", editing),
  "amend with blocks off": (repo) =>
    repo.git("commit", "--amend", "--no-edit", { env: { TRACKER_COMMIT_BLOCK: "false" } }),
  squash: (repo) => rebase(repo, "squash"),
  fixup: (repo) => rebase(repo, "fixup"),
  reword: (repo) => rebase(repo, "reword"),
  rebase: (repo) => repo.git("rebase", "-f", "main"),
  "cherry-pick": (repo) => [repo.git("switch", "-q", "main"), repo.git("cherry-pick", "topic")],
  "merge --squash": (repo) => [
    repo.git("switch", "-q", "main"),
    repo.git("merge", "--squash", "topic"),
    repo.git("commit", editing),
  ],
};

describe.each(Object.keys(REWRITES))("%s", (name) => {
  test("drops a forgotten prompt, and keeps the other", () => {
    const { repo } = forgotten("--prompt", "2");
    REWRITES[name](repo);
    expect(promptsOn(repo)).toEqual([isKept]);
    expect(repo.message()).toMatch(/id: \w+, 1 prompt\)/);
    expect(repo.message()).not.toContain("Zanzibar");
  });

  test("drops the block of a forgotten session", () => {
    const { repo } = forgotten();
    REWRITES[name](repo);
    expect(repo.message()).not.toMatch(/Zanzibar|Raise|─/);
  });
});

test("a teammate's prompts survive, even in the same words, and so does what the session says later", () => {
  const { repo, session } = forgotten();
  const env = { CONVTRACK_HOME: repo.sandbox.folder("theirs").path };
  new ClaudeSession(repo, { env }).prompt(PRIVATE).write("theirs.ts", "export const theirs = 1;\n").stop();
  repo.git("add", "-A");
  repo.git("commit", "--amend", "--no-edit", { env });
  expect(promptsOn(repo)).toHaveLength(3);
  session.prompt("Go on").edit("config.ts", "retries = 1", "retries = 2").stop();
  repo.git("commit", "-a", "--amend", "-m", "Work");
  repo.git("commit", "--amend", "-m", "Again");
  expect(promptsOn(repo)).toEqual([PRIVATE, "Go on"]);
  repo.flush({ env });
});

test("pr and report leave it out", () => {
  const { repo } = forgotten("--prompt", "2");
  const page = repo.sandbox.folder("tmp").file("report.html");
  expect(repo.convtrack("report", "main..topic", "--output", page).status).toBe(0);
  for (const text of [repo.json("pr", "--dry-run", "--base", "main").body, repo.read(page)]) {
    expect(text).toContain("Raise the timeout");
    expect(text).not.toContain("Zanzibar");
  }
});

test("a request's title does not take it from the subject of a conversation's commit", () => {
  const { repo, session } = shop();
  repo.git("switch", "-qc", "topic");
  session.prompt(PRIVATE).edit("notes.md", "Notes", "Better notes").stop();
  repo.commit(`Claude: ${PRIVATE}`);
  repo.json("forget", session.id);
  expect(repo.json("pr", "--dry-run", "--base", "main").title).toBe("Claude: (forgotten)");
});
