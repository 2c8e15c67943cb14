import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { TOKENS } from "../redact/samples.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { CONFIG, pendingIn, promptsOn, shop, storePromptsAs } from "../support/shop.ts";

const AUTH = "export function login(user) {\n  return checkPassword(user, 'secret');\n}\n";

test("a hand-made commit and another session's chat get no block", () => {
  const { repo, session } = shop();
  new ClaudeSession(repo).prompt("How do I ask for a raise?").stop();
  session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop().prompt("Thanks").stop();
  repo.write({ "notes.md": "Mine\n" }).git("commit", "-qm", "By hand", "notes.md");
  expect(repo.message()).toBe("By hand");
  expect(repo.json("status").sessions.map((each) => each.in_next_commit)).toEqual([false, true]);
  repo.commit("Timeout");
  expect(promptsOn(repo)).toEqual(["Raise the timeout"]);
  expect(pendingIn(repo)).toEqual(["How do I ask for a raise?"]);
});

test("commitScope all carries every pending prompt", () => {
  const { repo, session } = shop({ settings: { commitScope: "all" } });
  session.prompt("Just a question").stop();
  repo.write({ "notes.md": "Mine\n" }).commit("By hand");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Just a question"], []]);
});

test("commitBlock false writes no block, and nothing piles up", () => {
  const { repo, session } = shop({ settings: { commitBlock: false } });
  session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
  repo.commit("Bare");
  expect([repo.message(), pendingIn(repo)]).toEqual(["Bare", []]);
});

test("TRACKER_ENABLED=false leaves one commit bare", () => {
  const { repo, session } = shop();
  session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
  repo.commit("Bare", { env: { TRACKER_ENABLED: "false" } });
  expect(repo.message()).toBe("Bare");
});

test("with unreadable settings the commit goes on with no block", () => {
  const { repo, session } = shop();
  session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
  repo.write({ "conversation-tracker.config.json": '{"commitBlock": fals' }).git("commit", "-qam", "Bare");
  expect([repo.message(), pendingIn(repo)]).toEqual(["Bare", ["Raise the timeout"]]);
});

describe("an edit", () => {
  test("that was discarded carries nothing", () => {
    const { repo, session } = shop();
    session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
    repo.git("checkout", "config.ts");
    repo.write({ "config.ts": CONFIG.replace("30", "45") }).commit("By hand");
    expect(repo.message()).toBe("By hand");
  });

  test("that was discarded in one file does not keep its prompt pending", () => {
    const { repo, session } = shop();
    session.prompt("Do both").edit("config.ts", "= 30", "= 60").write("auth.ts", AUTH).stop();
    repo.git("checkout", "config.ts");
    repo.commit("Auth");
    expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Do both"], []]);
  });

  test("that failed carries nothing", () => {
    const { repo, session } = shop();
    const tool_input = { file_path: repo.file("config.ts"), old_string: "= 30", new_string: "= 60" };
    session
      .prompt("Raise the timeout")
      .send("PostToolUseFailure", { tool_name: "Edit", tool_input, error: "denied" })
      .stop();
    repo
      .flush()
      .write({ "config.ts": CONFIG.replace("30", "60") })
      .commit("By hand");
    expect(repo.message()).toBe("By hand");
  });

  test("survives a formatter, CRLF and a move", () => {
    const { repo, session } = shop();
    session.prompt("Raise the timeout").edit("config.ts", "timeout = 30", "timeout = { ms: 60, unit: 'ms' }").stop();
    repo.git("mv", "config.ts", "settings.ts");
    repo.write({
      "settings.ts": 'export const timeout = {\r\n\tms: 60,\r\n\tunit: "ms",\r\n}\r\nexport const retries = 1;\n',
    });
    repo.commit("Tidy");
    expect(promptsOn(repo)).toEqual(["Raise the timeout"]);
  });

  test("is found in a new file that was renamed before its first commit", () => {
    const { repo, session } = shop();
    session.prompt("Add login").write("auth.ts", AUTH).stop();
    repo.write({ "auth.ts": null, "login.ts": AUTH }).commit("Login");
    expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Add login"], []]);
  });

  test("that only removes lines, or whose line holds a secret, is found", () => {
    const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
    session.prompt("Drop retries").edit("config.ts", "export const retries = 1;\n", "").stop();
    repo.commit("Drop");
    expect(promptsOn(repo)).toEqual(["Drop retries"]);
    session
      .prompt("Add the key")
      .write("key.ts", `export const key = "ghp_${"aB3d".repeat(9)}";\n`)
      .stop();
    repo.commit("Key");
    expect(promptsOn(repo)).toEqual(["Add the key"]);
  });

  test("that was stashed is carried when it comes back", () => {
    const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
    session.prompt("Do both").edit("config.ts", "= 30", "= 60").write("auth.ts", AUTH).stop();
    repo.git("stash", "-q");
    repo.commit("Auth");
    repo.git("stash", "pop");
    repo.commit("Timeout");
    expect(promptsOn(repo)).toEqual(["Do both"]);
  });

  test("that is committed anew after a soft reset is carried again", () => {
    const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
    session.prompt("Add login").write("auth.ts", AUTH).stop();
    repo.commit("First try");
    repo.git("reset", "--soft", "HEAD^");
    repo.commit("Second try");
    expect(promptsOn(repo)).toEqual(["Add login"]);
  });

  test("whose prompt was withheld is committed anew without it", () => {
    const { repo, session } = shop();
    session.prompt("Private").write("auth.ts", AUTH).stop();
    repo.commit("First try", { env: { TRACKER_COMMIT_BLOCK: "false" } });
    repo.git("reset", "--soft", "HEAD^");
    repo.commit("Second try");
    expect(repo.message()).toBe("Second try");
  });

  test("of an ignored file does not keep its prompt pending", () => {
    const { repo, session } = shop({ files: { ".gitignore": "local.txt\n" } });
    session.prompt("Do both").write("local.txt", "some local setting\n").write("auth.ts", AUTH).stop();
    repo.commit("Auth");
    expect(pendingIn(repo)).toEqual([]);
  });
});

describe("after a fortnight", () => {
  function age(repo, days) {
    repo.flush();
    using database = new Database(`${repo.sandbox.data}/store.db`);
    database.run("PRAGMA busy_timeout = 10000");
    for (const table of ["prompts", "edits"]) database.run(`UPDATE ${table} SET at = at - ?`, [days * 86_400_000]);
    // Has the next worker let go of what has expired.
    database.run("DELETE FROM receipts");
    repo.flush();
  }

  test("work still gets the prompts that led to it, but not the chat of long before", () => {
    const { repo, session } = shop();
    age(session.prompt("Long ago I asked about auth.ts and its exports").stop().folder, 20);
    session.prompt("Why is there no auth.ts in this project?").stop().prompt("Add login").write("auth.ts", AUTH).stop();
    age(repo, 15);
    repo.commit("Auth");
    expect(promptsOn(repo)).toEqual(["Why is there no auth.ts in this project?", "Add login"]);
  });

  test("a discarded edit is not taken for other work that shares a line with it", () => {
    const { repo, session } = shop();
    session.prompt("Add login").write("auth.ts", AUTH).stop();
    age(repo, 15);
    repo.write({ "auth.ts": "export function login(user) {\n  return true;\n}\n" }).commit("By hand");
    expect(repo.message()).toBe("By hand");
  });
});

test("a prompt stays pending until all its edits are committed, within a file too", () => {
  const lines = Array.from({ length: 30 }, (_, index) => `line number ${index}\n`).join("");
  const { repo, session } = shop({ settings: { batchWindowMinutes: 0 }, files: { "long.txt": lines } });
  session.prompt("Change both ends").edit("long.txt", "line number 0", "the new beginning");
  repo.git("add", "long.txt");
  session.edit("long.txt", "line number 29", "the brand new ending").stop();
  repo.git("commit", "-qm", "Beginning");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Change both ends"], ["Change both ends"]]);
  repo.commit("End");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Change both ends"], []]);
});

describe("the batch window", () => {
  const twoCommits = (settings, between = () => {}) => {
    const { repo, session } = shop({ settings });
    session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
    session.prompt("Add a note").edit("notes.md", "Notes", "More notes").stop();
    repo.commit("One");
    between(repo);
    session.prompt("Second").write("auth.ts", AUTH).edit("config.ts", "= 1;", "= 3;").stop();
    repo.commit("Two");
    return repo;
  };

  test("repeats a session's recent prompts about the same files, but not on a hand-made commit", () => {
    const repo = twoCommits();
    expect(promptsOn(repo)).toEqual(["Raise the timeout", "Second"]);
    expect(repo.json("show").prompts[0].commit_hash).toBe(repo.git("rev-parse", "HEAD^"));
    repo.write({ "auth.ts": `${AUTH}// mine\n` }).commit("By hand");
    expect(repo.message()).toBe("By hand");
  });

  test("status lists what it will repeat, apart from what waits", () => {
    const { repo, session } = shop();
    session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
    repo.commit("One");
    session.prompt("Second").edit("config.ts", "= 1;", "= 3;").stop();
    expect(repo.json("status")).toMatchObject({
      total_uncommitted_prompts: 1,
      sessions: [{ prompts: [{ text: "Second" }] }],
      repeated: [{ session_id: session.id, prompts: [{ text: "Raise the timeout", in_next_commit: true }] }],
    });
    expect(repo.convtrack("status").stdout).toMatch(/carry 1 prompt:.*Second.*repeat.* 1 prompt:.*Raise the timeout/s);
    repo.commit("Two");
    expect([promptsOn(repo), repo.json("status").repeated]).toEqual([["Raise the timeout", "Second"], []]);
  });

  test("is off at 0", () => expect(promptsOn(twoCommits({ batch_window_minutes: 0 }))).toEqual(["Second"]));

  test("does not reach across branches", () =>
    expect(promptsOn(twoCommits({}, (repo) => repo.git("checkout", "-qb", "other", "HEAD^")))).toEqual(["Second"]));
});

test("the assistant's own commit in mid-turn carries the running prompt, and so does its next", () => {
  const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
  repo.write({ "notes.md": "Mine\n" });
  session.prompt("Commit my notes, then add login").shell("git commit -qam Notes");
  expect(promptsOn(repo)).toEqual(["Commit my notes, then add login"]);
  session.write("auth.ts", AUTH).stop();
  repo.commit("Auth");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Commit my notes, then add login"], []]);
});

test('"commit this" is not worth a line', () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": "Mine\n" });
  session.prompt("Commit this and push it").shell("git commit -qam Notes").stop();
  expect([repo.message(), pendingIn(repo)]).toEqual(["Notes", []]);
});

test("a turn that runs a script and commits explains a change that no edit does", () => {
  const { repo, session } = shop({ files: { "make.sh": "echo new > client.txt\n", "client.txt": "old\n" } });
  session.prompt("Regenerate the API client from the schema").shell("sh make.sh").shell("git commit -qam Client");
  expect(promptsOn(repo)).toEqual(["Regenerate the API client from the schema"]);
});

test("a commit that ran no hooks uses up its prompts all the same, and no later one", () => {
  const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
  session.prompt("Raise it and commit").edit("config.ts", "= 30", "= 60");
  session.shell("echo More >> notes.md; git -c core.hooksPath=/dev/null commit -qam Raise").stop();
  expect(repo.flush().json("show")).toMatchObject({
    prompts: [{ commit_hash: repo.git("rev-parse", "HEAD") }],
    files_written: ["config.ts", "notes.md"],
  });
  session.prompt("Add login").write("auth.ts", AUTH).stop();
  repo.commit("Auth");
  expect(promptsOn(repo)).toEqual(["Add login"]);
});

test("a shell edit carries its prompt before the worker has looked", () => {
  const { repo, session } = shop();
  session.prompt("Generate the file").shell("echo generated > made.txt");
  repo.commit("Made");
  expect(promptsOn(repo)).toEqual(["Generate the file"]);
});

describe("prompts follow edited files", () => {
  test("into another repository, without the session's other chat", () => {
    const { sandbox, repo, session } = shop();
    const library = installGitHooks(sandbox.repo("library"));
    session.prompt("About the shop").stop().prompt("Fix the library").write(library.file("auth.ts"), AUTH).stop();
    session.prompt("More about the shop");
    library.write({ "mine.txt": "mine\n" });
    session.stop();
    library.flush().commit("Auth");
    expect(promptsOn(library)).toEqual(["Fix the library"]);
    expect(pendingIn(repo)).toContain("About the shop");
  });

  test("from a folder that is no repository, and through a symlink", () => {
    const { sandbox, repo } = shop();
    const outside = sandbox.folder("workspace");
    symlinkSync(repo.path, outside.file("link"));
    new ClaudeSession(outside).prompt("Add login").write("link/auth.ts", AUTH).stop();
    repo.commit("Auth");
    expect(promptsOn(repo)).toEqual(["Add login"]);
  });
});

test("two worktrees share history, and each has its own pending work", () => {
  const { sandbox, repo, session } = shop();
  repo.git("worktree", "add", "-q", "../other");
  const other = sandbox.folder("other");
  session.prompt("Here").edit("config.ts", "= 30", "= 60");
  new ClaudeSession(other).prompt("There").edit("config.ts", "= 30", "= 60").stop();
  other.commit("There");
  expect([promptsOn(other), pendingIn(other), pendingIn(repo)]).toEqual([["There"], [], ["Here"]]);
  expect(other.json("sessions").sessions).toHaveLength(2);
});

test("two sessions at work at once do not mix", () => {
  const { repo, session } = shop();
  const second = new ClaudeSession(repo).prompt("Generate");
  session.prompt("Raise the timeout");
  second.shell("echo generated > made.txt");
  session.edit("config.ts", "= 30", "= 60").stop();
  second.stop();
  repo.flush().git("commit", "-qm", "Timeout", "config.ts");
  expect(promptsOn(repo)).toEqual(["Raise the timeout"]);
  repo.commit("Made");
  expect(promptsOn(repo)).toEqual(["Generate"]);
});

test("a subagent's edit belongs to the prompt that started it, and a notification is no prompt", () => {
  const { repo, session } = shop();
  session.prompt("Ask a helper for login");
  const first = session.promptId;
  session
    .tool("Agent", { prompt: "Write it" }, {}, { tool_use_id: "toolu_7" })
    .stop()
    .prompt("Meanwhile, a question")
    .stop();
  session.write("auth.ts", AUTH, { prompt_id: first, agent_id: "a1" });
  session
    .prompt("<task-notification>\n<tool-use-id>toolu_7</tool-use-id>\n</task-notification>")
    .stop("The helper is done.");
  expect(repo.json("show").prompts.map(({ text, reply }) => [text, reply])).toEqual([
    ["Ask a helper for login", "The helper is done."],
    ["Meanwhile, a question", "Done."],
  ]);
});

test("a secret never reaches the commit, even where the cut would split it", () => {
  const { repo, session } = shop({ settings: { redactPatterns: ["ACME-\\d+"] } });
  session
    .prompt(`${"word ".repeat(12)}ACME-77 use ghp_${"aB3d".repeat(9)}, thanks`)
    .write("auth.ts", AUTH)
    .stop();
  repo.commit("Auth");
  expect(repo.message()).toContain("[REDACTED] use [REDACTED]");
  expect(repo.exec(["grep", "-rlE", "ghp_aB3d|ACME-77", repo.flush().sandbox.data]).stdout).toBe("");
});

test("a prompt that was stored before a rule existed is redacted on its way to the commit", () => {
  const { repo, session } = shop();
  session.prompt("Log in").write("auth.ts", AUTH).stop();
  storePromptsAs(repo, `Log in with ${TOKENS.GitHub}`);
  repo.commit("Auth");
  expect(promptsOn(repo)).toEqual(["Log in with [REDACTED]"]);
});
