import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { CONFIG, pendingIn, promptsOn, shop } from "../support/shop.ts";

const PROMPT = "Back off between retries";
const LINE = "export const backoffSeconds = [1, 2, 4];\n";

/** A session adds a line in a linked work tree. No session has been in the main one. */
function start() {
  const { sandbox, repo } = shop();
  repo.git("worktree", "add", "-q", "../other");
  const other = sandbox.folder("other");
  const session = new ClaudeSession(other).prompt("How do I ask for a raise?").stop();
  session
    .prompt(PROMPT)
    .write("config.ts", CONFIG + LINE)
    .stop();
  return { repo, other: other.flush(), session };
}

const WAYS = {
  "a stash": (repo, other) => [other.git("stash", "-q"), repo.git("stash", "pop", "-q")],
  "a copy": (repo, other) => repo.write({ "config.ts": other.read("config.ts") }),
  "a squash": (repo, other) => [other.commit("Draft"), repo.git("merge", "-q", "--squash", "other")],
  "a squash, after its work tree is removed": (repo, other) => {
    WAYS["a squash"](repo, other);
    repo.flush().git("worktree", "remove", "--force", "../other");
  },
};

test.each(Object.keys(WAYS))("work that comes from another work tree by %s brings its prompt", (way) => {
  const { repo, other } = start();
  WAYS[way](repo, other);
  expect(pendingIn(repo)).toEqual([PROMPT]);
  repo.commit("Back off");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([[PROMPT], []]);
  expect(repo.flush().json("why", "config.ts:3").ai.prompt).toBe(PROMPT);
});

test("its prompt then waits there only for what is left", () => {
  const { repo, other, session } = start();
  session
    .prompt("Explain it")
    .write("a.md", "Retries wait longer each time.\n")
    .write("b.md", "See a.md for more on retries.\n")
    .stop();
  other.git("stash", "-qu");
  repo.git("stash", "pop", "-q");
  repo.git("add", "config.ts", "a.md");
  repo.git("commit", "-qm", "Back off");
  expect(pendingIn(other)).toEqual(["How do I ask for a raise?", "Explain it"]);
});

test("a copy's source still gets its prompt", () => {
  const { repo, other } = start();
  WAYS["a copy"](repo, other);
  repo.commit("Here");
  other.commit("There");
  expect(promptsOn(other)).toEqual([PROMPT]);
});

test("the same line, made here by a person or by another session, takes nothing from it", () => {
  const { repo, other } = start();
  repo.write({ "config.ts": `// Mine\n${CONFIG}${LINE}` }).commit("By hand");
  expect(repo.message()).toBe("By hand");
  repo.git("reset", "-q", "--hard", "HEAD~");
  new ClaudeSession(repo)
    .prompt("Here")
    .write("config.ts", CONFIG + LINE)
    .stop();
  repo.commit("Here");
  expect([promptsOn(repo), pendingIn(other).at(-1)]).toEqual([["Here"], PROMPT]);
});

test("a prompt that was kept off its commit stays off the squash", () => {
  const { repo, other } = start();
  other.commit("Draft", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  repo.git("merge", "-q", "--squash", "other");
  repo.commit("Back off");
  expect(repo.message()).toBe("Back off");
});
