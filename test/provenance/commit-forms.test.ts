import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { pauseWorker } from "../../src/runtime/lock.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { pendingIn, promptsOn, query, shop } from "../support/shop.ts";

const PROMPT = "Raise the timeout";

function edited(options) {
  const made = shop(options);
  made.session.prompt(PROMPT).edit("config.ts", "= 30", "= 60").stop();
  return made;
}

/** An editor that runs a shell script on the message, which is `$1`. */
function editor(repo, script) {
  const path = repo.sandbox
    .folder("bin")
    .write({ editor: `#!/bin/sh\n${script}\n` })
    .file("editor");
  chmodSync(path, 0o755);
  return { env: { GIT_EDITOR: path } };
}

const typing = (repo, subject = "Subject") =>
  editor(repo, `{ printf '%s' '${subject}'; cat "$1"; } > "$1.new"; mv "$1.new" "$1"`);
const blocksOn = (repo) => repo.message().split("── AI Provenance").length - 1;
const trailersOn = (repo) => repo.git("log", "-1", "--format=%(trailers)");

test("the block has its documented layout", () => {
  const { repo, session } = edited();
  session.prompt("Add   login,\nplease").write("auth.ts", "export function login() {}\n").stop();
  repo.commit("fix: auth bug");
  expect(repo.message().replace(/\d{4}-\d\d-\d\d \d\d:\d\d/, "TIME")).toBe(
    [
      "fix: auth bug",
      `── AI Provenance ${"─".repeat(42)}`,
      `Session 1  (TIME, id: ${session.id.slice(0, 8)}, 2 prompts)\n  • ${PROMPT}\n  • Add login, please`,
      "Files: auth.ts, config.ts",
      "─".repeat(57),
    ].join("\n\n"),
  );
  expect(pendingIn(repo)).toEqual([]);
});

describe("a commit carries its prompt", () => {
  test.each([
    ["-a", ["-am", "Subject"]],
    ["a path list", ["-m", "Subject", "config.ts"]],
    ["--no-verify", ["--no-verify", "-am", "Subject"]],
    ["a message that begins with #", ["-am", "#1 Subject"]],
  ])("with %s", (_, args) => {
    const { repo } = edited();
    repo.git("commit", ...args);
    expect(repo.git("log", "-1", "--format=%s")).toEndWith("Subject");
    expect(promptsOn(repo)).toEqual([PROMPT]);
    expect(pendingIn(repo)).toEqual([]);
  });

  test.each([
    ["the editor", [], []],
    ["-v", ["-v"], []],
    ["another comment character", ["-v"], ["-c", "core.commentChar=;"]],
    ["an automatic comment character", [], ["-c", "core.commentChar=auto"]],
    ["scissors cleanup", [], ["-c", "commit.cleanup=scissors"]],
  ])("with %s", (_, args, config) => {
    const { repo } = edited();
    repo.git(...config, "commit", "-a", ...args, typing(repo));
    expect(repo.message()).toMatch(/^Subject\n\n── AI Provenance[^#;]*─$/);
    expect(promptsOn(repo)).toEqual([PROMPT]);
    expect(pendingIn(repo)).toEqual([]);
  });

  test("with a template that was filled in", () => {
    const { repo } = edited();
    const template = repo.sandbox.folder().write({ template: "\n\nWhy:\nbecause\n# Say why\n" }).file("template");
    repo.git("commit", "-at", template, typing(repo));
    expect(repo.message()).toStartWith("Subject\n\nWhy:\nbecause\n\n── AI");
  });

  test("when it is the first", () => {
    const { repo, session } = shop({ files: null });
    session.prompt("Begin").write("main.ts", "console.log('hello');\n").stop();
    repo.commit("First");
    expect(promptsOn(repo)).toEqual(["Begin"]);
  });

  test("once when the hooks run twice", () => {
    const { repo } = edited();
    const hook = repo.read(".git/hooks/prepare-commit-msg").replace("exec ", "");
    repo.write({ ".git/hooks/prepare-commit-msg": hook + hook }).commit("Subject");
    expect([blocksOn(repo), promptsOn(repo), pendingIn(repo)]).toEqual([1, [PROMPT], []]);
  });
});

describe("trailers still parse", () => {
  test("after -s and --trailer", () => {
    const { repo } = edited();
    repo.git("commit", "-asm", "Subject", "-m", "Body", "--trailer", "Refs: ABC");
    expect(trailersOn(repo)).toBe("Signed-off-by: Dev <dev@example.com>\nRefs: ABC");
    expect(promptsOn(repo)).toEqual([PROMPT]);
  });

  test("after -s in the editor", () => {
    const { repo } = edited();
    repo.git("commit", "-asv", typing(repo));
    expect([trailersOn(repo), promptsOn(repo)]).toEqual(["Signed-off-by: Dev <dev@example.com>", [PROMPT]]);
  });

  test("and neither a subject nor the block becomes one", () => {
    const { repo, session } = edited();
    session.prompt("ok\n\nSigned-off-by: Someone Else <else@example.com>").stop();
    repo.commit("fix: timeout");
    expect([repo.git("log", "-1", "--format=%s"), trailersOn(repo)]).toEqual(["fix: timeout", ""]);
  });
});

describe("a commit that aborts consumes no prompt", () => {
  const aborts = (repo, args, options) => {
    expect(repo.exec(["git", "commit", "-a", ...args], options).status).not.toBe(0);
    expect(pendingIn(repo)).toEqual([PROMPT]);
    repo.commit("Later");
    expect(promptsOn(repo)).toEqual([PROMPT]);
  };

  test.each([[[]], [["-s"]], [["-v"]], [["--no-verify"]], [["-m", ""]]])(
    "an untouched empty message, with %j",
    (args) => {
      const { repo } = edited();
      aborts(repo, args, editor(repo, "true"));
    },
  );

  test("an untouched template", () => {
    const { repo } = edited();
    aborts(
      repo,
      ["-t", repo.sandbox.folder().write({ template: "Subject here\n" }).file("template")],
      editor(repo, "true"),
    );
  });

  test("an editor that fails", () => {
    const { repo } = edited();
    aborts(repo, ["-em", "Subject"], editor(repo, "false"));
  });
});

test("an editor commit with --no-verify has no block, but carries its prompt, which an amend then writes", () => {
  const { repo } = edited();
  repo.git("switch", "-qc", "topic");
  repo.git("commit", "-a", "--no-verify", typing(repo));
  expect([repo.message(), pendingIn(repo)]).toEqual(["Subject", []]);
  expect(repo.json("pr", "--dry-run", "--base", "main").body).toContain(PROMPT);
  repo.git("commit", "--amend", "--no-edit", "--no-verify");
  expect(promptsOn(repo)).toEqual([PROMPT]);
  expect(repo.message()).toContain("Files: config.ts");
});

describe("an amend does not bring back a block", () => {
  const deleting = (repo) => editor(repo, 'echo Subject > "$1"');
  test.each([
    ["that was turned off", (repo) => repo.commit("Subject", { env: { TRACKER_COMMIT_BLOCK: "false" } })],
    ["that was deleted", (repo) => repo.git("commit", "-aem", "Subject", deleting(repo))],
    ["that was deleted in an amend", (repo) => [repo.commit("Subject"), repo.git("commit", "--amend", deleting(repo))]],
    [
      "that was deleted in a squash",
      (repo) => {
        repo.git("commit", "--allow-empty", "-m", "By hand");
        repo.git("commit", "-a", "--squash", "HEAD", "-m", "More");
        const env = { ...deleting(repo).env, GIT_SEQUENCE_EDITOR: "true" };
        repo.git("rebase", "-i", "--autosquash", "HEAD~2", { env });
      },
    ],
  ])("%s, even before the worker has heard of that", async (_, commit) => {
    const { repo } = edited();
    {
      using _ = await pauseWorker(repo.flush().context());
      commit(repo);
      repo.git("commit", "--amend", "--no-edit", "--date", "2020-01-01");
    }
    repo.flush().git("commit", "--amend", "--no-edit");
    expect(repo.message()).toBe("Subject");
  });
});

describe("while another program holds the store's write lock", () => {
  function lock({ sandbox }) {
    const database = new Database(`${sandbox.data}/store.db`);
    database.run("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
    return database;
  }

  test("a commit gets the prompts of the store and of the inbox, and they are settled afterwards", () => {
    const { repo, session } = edited({ settings: { batchWindowMinutes: 0 } });
    // Rows that the copy leaves out, so that its new ids differ from the store's.
    const elsewhere = repo.sandbox.repo("elsewhere");
    new ClaudeSession(elsewhere).prompt("Elsewhere").write("far.ts", "export const far = 1;\n").stop().end();
    const holder = lock(repo.flush());
    session.prompt("Add notes").edit("notes.md", "Notes", "Better notes").stop();
    const other = new ClaudeSession(repo).prompt("Add two files").write("one.ts", "export const one = 1;\n");
    other.write("two.ts", "export const two = 2;\n").stop();
    repo.git("add", "config.ts", "notes.md", "one.ts");
    repo.git("commit", "-m", "First", { env: { CLAUDE_CODE_SESSION_ID: session.id } });
    expect(promptsOn(repo)).toEqual([PROMPT, "Add notes", "Add two files"]);
    const second = repo.commit("Second");
    expect(promptsOn(repo)).toEqual(["Add two files"]);
    holder.close();

    const first = repo.git("rev-parse", "HEAD~");
    expect([pendingIn(repo.flush()), pendingIn(elsewhere)]).toEqual([[], ["Elsewhere"]]);
    expect(query(repo, "SELECT path, open, commit_id FROM edits ORDER BY id").map(Object.values)).toEqual([
      ["config.ts", 0, first],
      ["far.ts", 1, null],
      ["notes.md", 0, first],
      ["one.ts", 0, first],
      ["two.ts", 0, second],
    ]);
    expect(repo.json("show", session.id).prompts.map((each) => each.commit_hash)).toEqual([first, first]);
  });

  test("an untouched message still aborts, and uses up nothing", () => {
    const { repo } = shop();
    new ClaudeSession(repo).prompt("Chat").stop().end();
    const holder = lock(repo.flush());
    new ClaudeSession(repo).prompt(PROMPT).edit("config.ts", "= 30", "= 60").stop();
    expect(repo.exec(["git", "commit", "-a"], editor(repo, "true")).status).toBe(1);
    repo.git("commit", "-a", typing(repo));
    holder.close();
    expect(promptsOn(repo)).toEqual([PROMPT]);
  });
});

test("a block that the author deletes is not repeated on the next commit", () => {
  const { repo, session } = edited();
  repo.git("commit", "-aem", "Subject", editor(repo, 'echo Subject > "$1"'));
  session.prompt("Add notes").edit("notes.md", "Notes", "Better notes").stop();
  repo.commit("Notes");
  expect([repo.message("HEAD^"), promptsOn(repo)]).toEqual(["Subject", ["Add notes"]]);
});

describe("amending leaves one block", () => {
  test.each([[["--no-edit"]], [["-m", "Reworded"]], [[]]])("with nothing new, and %j", (args) => {
    const { repo } = edited({ settings: { batchWindowMinutes: 0 } });
    repo.commit("Subject");
    repo.git("commit", "--amend", ...args, editor(repo, "true"));
    expect([blocksOn(repo), promptsOn(repo)]).toEqual([1, [PROMPT]]);
    expect(repo.json("show").prompts[0].commit_hash).toBe(repo.git("rev-parse", "HEAD"));
  });

  test.each([[["--no-edit"]], [["-m", "Reworded"]], [["-v"]]])("with new work, and %j", (args) => {
    const { repo } = edited();
    repo.commit("Subject");
    new ClaudeSession(repo).prompt("Add notes").edit("notes.md", "Notes", "Better notes").stop();
    repo.git("commit", "-a", "--amend", ...args, editor(repo, "true"));
    expect([blocksOn(repo), promptsOn(repo), pendingIn(repo)]).toEqual([1, [PROMPT, "Add notes"], []]);
    expect(repo.message()).toContain("Files: config.ts, notes.md");
  });

  test.each([
    [["--no-edit", "--reset-author"]],
    [["--no-edit", "--date=now"]],
    [["-m", "Reworded", "--reset-author"]],
    [["-m", "Say what --amend does\n--amend", "--date=now"]],
  ])("with a new author date, a change by hand, and %j", (args) => {
    const { repo } = edited({ settings: { batchWindowMinutes: 0 } });
    repo.commit("Subject", { env: { GIT_AUTHOR_DATE: `@${Math.floor(Date.now() / 1000) - 5} +0000` } });
    repo.write({ "notes.md": "Mine\n" }).git("commit", "-a", "--amend", ...args);
    expect([blocksOn(repo), promptsOn(repo)]).toEqual([1, [PROMPT]]);
  });

  test("and a message that names the option is no amend", () => {
    const { repo } = edited();
    repo.commit("Subject");
    repo.write({ "mine.txt": "mine\n" }).commit("Explain git commit --amend here");
    expect(repo.message()).toBe("Explain git commit --amend here");
  });

  test("and a new commit in the same second is no amend", () => {
    const { repo } = edited();
    const env = { GIT_AUTHOR_DATE: `@${Math.floor(Date.now() / 1000)} +0000` };
    repo.commit("Subject", { env });
    repo.write({ "mine.txt": "mine\n" }).commit("By hand", { env });
    expect(repo.message()).toBe("By hand");
  });
});

describe("replayed work takes no pending prompt", () => {
  /** `topic` has a commit with a block, `main` has moved on, and the session that runs git has a prompt pending. */
  function diverged() {
    const { repo, session } = shop();
    repo.git("checkout", "-qb", "topic");
    session.prompt(PROMPT).edit("config.ts", "= 30", "= 60").stop();
    repo.commit("Topic");
    repo.git("checkout", "-q", "main");
    repo.write({ "other.txt": "other\n" }).commit("Other");
    session.prompt("Something private");
    const git = (...args) => repo.git(...args, { env: { CLAUDE_CODE_SESSION_ID: session.id, GIT_EDITOR: "true" } });
    return { repo, git };
  }

  test.each([
    ["merge", [["merge", "--no-ff", "topic"]], []],
    ["squash", [["merge", "--squash", "topic"], ["commit"]], [PROMPT]],
    ["rebase", [["rebase", "main", "topic"]], [PROMPT]],
    ["cherry-pick", [["cherry-pick", "topic"]], [PROMPT]],
    ["revert", [["revert", "--no-edit", "HEAD"]], []],
  ])("%s", (_, commands, expected) => {
    const { repo, git } = diverged();
    for (const command of commands) git(...command);
    expect([promptsOn(repo), pendingIn(repo)]).toEqual([expected, ["Something private"]]);
  });

  test("a prompt follows its commit through a rebase", () => {
    const { repo, git } = diverged();
    git("rebase", "main", "topic");
    expect(repo.json("show").prompts[0].commit_hash).toBe(repo.git("rev-parse", "HEAD"));
  });
});

test("commits squashed in a rebase get one block between them", () => {
  const { repo, session } = edited();
  repo.commit("First");
  session.prompt("Add notes").edit("notes.md", "Notes", "Better notes").stop();
  repo.commit("Second");
  const GIT_SEQUENCE_EDITOR = editor(repo, `sed '2s/^pick/squash/' "$1" > "$1.new"; mv "$1.new" "$1"`).env.GIT_EDITOR;
  repo.git("rebase", "-i", "HEAD~2", { env: { GIT_SEQUENCE_EDITOR, GIT_EDITOR: "true" } });
  expect([blocksOn(repo), promptsOn(repo)]).toEqual([1, [PROMPT, "Add notes"]]);
  expect(repo.message()).toStartWith("First\n\nSecond\n\n── AI");
});

test("a message that is not UTF-8 is left as it is, and its prompt is known all the same", () => {
  const { repo } = edited();
  const file = repo.sandbox
    .folder()
    .write({ message: Buffer.from("Caf\xe9\n", "latin1") })
    .file("message");
  repo.git("-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-aF", file);
  expect([repo.message(), pendingIn(repo)]).toEqual(["Café", []]);
  expect(repo.json("show").prompts[0].commit_hash).toBe(repo.git("rev-parse", "HEAD"));
});

test("a replacement character does not make a message pass for another encoding", () => {
  const { repo } = edited();
  repo.commit("Mend the \ufffd in names");
  expect(promptsOn(repo)).toEqual([PROMPT]);
});

describe("resolving a conflict is work of its own", () => {
  test.each([
    [
      ["merge", "topic"],
      ["commit", "--no-edit"],
    ],
    [
      ["rebase", "topic"],
      ["rebase", "--continue"],
    ],
    [
      ["cherry-pick", "topic"],
      ["cherry-pick", "--continue"],
    ],
  ])("in %j", (begin, finish) => {
    const { repo, session } = shop();
    repo.git("checkout", "-qb", "topic");
    repo.write({ "notes.md": "Theirs\n" }).commit("Theirs");
    repo.git("checkout", "-q", "main");
    repo.write({ "notes.md": "Ours\n" }).commit("Ours");
    session.prompt("Unrelated chat").stop();
    expect(repo.exec(["git", ...begin]).status).toBe(1);
    session.prompt("Resolve it").write("notes.md", "Both together\n").stop();
    repo.git("add", "-A");
    repo.git(...finish, { env: { GIT_EDITOR: "true" } });
    expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Resolve it"], ["Unrelated chat"]]);
  });
});

test("a fixup's prompts join those of the commit that it is folded into", () => {
  const { repo, session } = edited({ settings: { batchWindowMinutes: 0 } });
  repo.commit("First");
  for (const word of ["Better", "Best"]) {
    session.prompt(word).edit("notes.md", "Notes", `Notes ${word}`).stop();
    repo.git("commit", "-qa", "--fixup", ":/^First");
  }
  repo.git("rebase", "-i", "--autosquash", "HEAD~3", { env: { GIT_SEQUENCE_EDITOR: "true" } });
  expect([blocksOn(repo), promptsOn(repo)]).toEqual([1, [PROMPT, "Better", "Best"]]);
});

test("a borrowed message leaves its block behind", () => {
  const { repo } = edited();
  repo.commit("Subject");
  repo.write({ "notes.md": "Mine\n" }).git("commit", "-qa", "-C", "HEAD");
  expect(repo.message()).toBe("Subject");
});

test("deleting all but the block in the editor aborts", () => {
  const { repo } = edited();
  const commit = repo.commit("Subject");
  expect(
    repo.exec(["git", "commit", "--amend"], editor(repo, 'tail -n +2 "$1" > "$1.new"; mv "$1.new" "$1"')).status,
  ).toBe(1);
  expect(repo.git("rev-parse", "HEAD")).toBe(commit);
});
