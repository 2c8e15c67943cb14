import { describe, expect, test } from "bun:test";
import { tryLock } from "../../src/capture/lock.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { sessionDiffs } from "../../src/provenance/session-diffs.ts";
import { requireSession } from "../../src/store/sessions.ts";
import { Store } from "../../src/store/store.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { CONFIG, promptsOn, query, shop } from "../support/shop.ts";

const editsIn = (repo) =>
  query(repo, "SELECT path, type, evidence, from_path FROM edits ORDER BY path, id").map((row) =>
    Object.values(row).filter(Boolean).join(" "),
  );

const credited = (repo, path) =>
  repo
    .flush()
    .json("blame", path)
    .lines.filter(({ ai }) => ai)
    .map(({ text }) => text);

async function netDiffs(repo) {
  const context = repo.flush().context();
  const store = new Store(context);
  const diffs = await sessionDiffs({ context, store }, requireSession(store, undefined), findCheckout(repo.path));
  return Object.fromEntries(diffs.map(({ path, before, after }) => [path, [before, after]]));
}

test("what a command creates, changes, renames or deletes is the session's", () => {
  const files = { "config.ts": CONFIG, "old.md": "A document\n", "gone.md": "Bye\n", ".gitignore": "*.log\n" };
  const { repo, session } = shop({ files });
  session
    .prompt("Tidy up")
    .shell("echo more >> config.ts; echo new > new.txt; rm gone.md; echo x > build.log")
    .shell("mv old.md moved.md")
    .stop();
  expect(editsIn(repo)).toEqual([
    "config.ts replace inferred",
    "gone.md delete inferred",
    "moved.md move timing old.md",
    "new.txt write inferred",
  ]);
});

test("so is a change of mode alone", async () => {
  const { repo, session } = shop();
  session.prompt("Make it executable").shell("chmod +x notes.md").stop();
  expect(Object.keys(await netDiffs(repo))).toEqual(["notes.md"]);
  repo.commit("Mode");
  expect(promptsOn(repo)).toEqual(["Make it executable"]);
});

test("what a person changed before the session or between turns is not", async () => {
  const { repo, session } = shop();
  repo.write({ "config.ts": `${CONFIG}// mine\n`, "before.txt": "mine\n", "notes.md": null });
  session.prompt("Append").shell("echo '// theirs' >> config.ts").stop();
  repo.flush().write({ "between.txt": "mine\n" });
  session.prompt("Look").shell("ls").stop();
  expect(await netDiffs(repo)).toEqual({ "config.ts": [`${CONFIG}// mine\n`, `${CONFIG}// mine\n// theirs\n`] });
});

test.each([
  [["echo 'first line' >> notes.md", "echo 'second line' >> notes.md"]],
  [["echo 'first line' >> notes.md && echo second | awk '{print $1, \"line\"}' >> notes.md"]],
  [['awk \'1; END {print "first line"; print "second line"}\' notes.md > next && mv next notes.md']],
])("all the lines of %j are credited", (commands) => {
  const { repo, session } = shop();
  session.prompt("Append");
  for (const command of commands) session.shell(command);
  session.stop();
  expect(credited(repo, "notes.md")).toEqual(["first line", "second line"]);
});

test("an edit tool's change is not counted again", () => {
  const { repo, session } = shop();
  session.prompt("Raise it").edit("config.ts", "= 30", "= 60").shell("true").stop();
  expect(editsIn(repo)).toEqual(["config.ts replace exact"]);
});

test("a change during a turn but outside its commands credits no line", () => {
  const { repo, session } = shop();
  session.prompt("Think");
  repo.flush().write({ "notes.md": "Typed meanwhile\n" });
  Bun.sleepSync(10);
  session.stop();
  expect(editsIn(repo)).toEqual(["notes.md replace timing"]);
});

test("nor does one that git itself makes", () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": "Mine\n" }).git("stash", "-q");
  session.prompt("Bring it back").shell("git stash pop -q").stop();
  expect(editsIn(repo)).toEqual(["notes.md replace timing"]);
});

test("a file that is changed and committed by one command is found", async () => {
  const { repo, session } = shop();
  session.prompt("Append and commit").shell("echo More >> notes.md && git commit -qam More").stop();
  expect(query(repo, "SELECT evidence, open, commit_id FROM edits")).toEqual([
    { evidence: "inferred", open: 0, commit_id: repo.git("rev-parse", "HEAD") },
  ]);
  expect(await netDiffs(repo)).toEqual({ "notes.md": ["Notes\n", "Notes\nMore\n"] });
});

test("the net diff spans turns and commits, and leaves out what was undone", async () => {
  const { repo, session } = shop();
  session
    .prompt("One")
    .edit("config.ts", "= 30", "= 60")
    .edit("notes.md", "Notes", "Other words")
    .edit("notes.md", "Other words", "Notes")
    .stop();
  repo.flush().commit("One");
  session.prompt("Two").edit("config.ts", "= 1", "= 3").stop();
  expect(await netDiffs(repo)).toEqual({ "config.ts": [CONFIG, CONFIG.replace("30", "60").replace("1", "3")] });
});

test("snapshots are redacted, and go once their work is committed", () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": `token ghp_${"aB3d".repeat(9)}\n` });
  session.prompt("Append").shell("echo More >> notes.md").stop().end();
  expect(query(repo, "SELECT text FROM snapshots UNION ALL SELECT text FROM bases")).toEqual([
    { text: "token [REDACTED]\nMore\n" },
    { text: "token [REDACTED]\n" },
  ]);
  repo.commit("Notes");
  expect(query(repo, "SELECT text FROM snapshots UNION ALL SELECT text FROM bases WHERE text IS NOT NULL")).toEqual([]);
});

test("recording leaves HEAD, the index and git status as they were", () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": "Staged\n" }).git("add", "notes.md");
  repo.write({ "config.ts": CONFIG });
  const state = () => [
    repo.exec(["cksum", ".git/index", ".git/HEAD"]).stdout,
    repo.git("--no-optional-locks", "status", "-s"),
  ];
  const before = state();
  session.prompt("Look around").shell("ls").stop().end();
  repo.flush().json("status");
  expect(state()).toEqual(before);
});

describe("with the worker held up until all is over", () => {
  /** Nothing scans while `play` runs. */
  function late(play) {
    const { repo, session } = shop();
    const release = tryLock(repo.flush().context(), "scan-1");
    play(repo, session, (command) => session.shell(command, { atOnce: true }));
    release();
    return repo;
  }

  test("a command gets the lines that it spells out, and none that a person wrote before or after", () => {
    const repo = late((repo, session, shell) => {
      repo.write({ "config.ts": `// mine, before\n${CONFIG}` });
      session.prompt("Append");
      shell("echo 'export const theirs = 4;' >> config.ts && sed -i s/30/60/ config.ts").stop();
      repo.write({ "config.ts": `${repo.read("config.ts")}// mine, after\n` });
    });
    repo.commit("Both");
    expect(promptsOn(repo)).toEqual(["Append"]);
    expect(credited(repo, "config.ts")).toEqual(["export const timeout = 60;", "export const theirs = 4;"]);
  });

  test("a command that changed nothing has no part in what a person then types", () => {
    const repo = late((repo, session, shell) => {
      session.prompt("Replace");
      shell("sed -i s/absent/other/ notes.md").stop();
      repo.write({ "notes.md": "Mine\n" }).commit("By hand");
    });
    expect([repo.message(), editsIn(repo)]).toEqual(["By hand", []]);
  });

  test("a person's new file, rewritten whole with no word of what it held, is the session's but credits no line", () => {
    const repo = late((repo, session) => {
      repo.write({ "mine.js": "const mine = load('first');\n" });
      Bun.sleepSync(10);
      const content = `${repo.read("mine.js")}const theirs = load('second');\n`;
      session.prompt("Extend it");
      repo.write({ "mine.js": content });
      session.tool("Write", { file_path: repo.file("mine.js"), content }).stop();
    });
    repo.flush().commit("Both");
    expect([promptsOn(repo), credited(repo, "mine.js")]).toEqual([["Extend it"], []]);
  });

  test("a new file is the command's whole", () => {
    const repo = late((_, session, shell) => {
      session.prompt("Generate");
      shell("seq 1000001 1000002 > made.txt").stop();
    });
    expect(editsIn(repo)).toEqual(["made.txt write inferred"]);
  });

  test("a deletion is the session's only if a command names the file", () => {
    const repo = late((repo, session, shell) => {
      repo.write({ "notes.md": null });
      session.prompt("Remove the config");
      shell("rm -f ./config.ts").stop();
    });
    expect(query(repo, "SELECT path FROM edits")).toEqual([{ path: "config.ts" }]);
  });
});

test("a command that goes into another repository takes its prompt there", () => {
  const { repo, sandbox } = shop();
  const session = new ClaudeSession(sandbox.folder("."));
  session.prompt("Append and commit").shell("cd shop && echo More >> notes.md && git commit -qam More").stop();
  expect(promptsOn(repo)).toEqual(["Append and commit"]);
  const other = installGitHooks(sandbox.repo("other"));
  session
    .prompt("Append there")
    .shell(`echo More >> ${other.file("README.md")}`)
    .stop();
  other.commit("More");
  expect(promptsOn(other)).toEqual(["Append there"]);
});

describe("a person's uncommitted lines are not credited", () => {
  const MINE = "const zebra = load(1, 'first');\nconst apple = load(2, 'second');\n";

  test.each([
    ["moves them", "mv mine.js theirs.js", "theirs.js"],
    ["copies them", "cp mine.js theirs.js", "theirs.js"],
    ["sorts them", "sort -o mine.js mine.js", "mine.js"],
    ["rewraps and requotes them", `tr ",'" '\\n"' < mine.js > next && cat next > mine.js`, "mine.js"],
  ])("when a command %s", (_, command, path) => {
    const { repo, session } = shop();
    repo.write({ "mine.js": MINE });
    session.prompt("Tidy").shell(command).stop();
    expect(credited(repo, path)).toEqual([]);
  });

  test.each([
    ["ls && git status", []],
    ["echo 'const theirs = 3;' >> mine.js && git commit -qm 'reset it' --allow-empty", ["const theirs = 3;"]],
  ])("when they are saved in mid-turn, before `%s`", (command, expected) => {
    const { repo, session } = shop({ files: { "mine.js": "" } });
    session.prompt("Go on");
    repo.flush().write({ "mine.js": MINE });
    session.shell(command, { atOnce: true }).stop();
    expect(credited(repo, "mine.js")).toEqual(expected);
  });

  test("when git brings them back under monitor", () => {
    const { repo } = shop();
    repo.write({ "config.ts": MINE }).git("stash", "-q");
    repo.convtrack("monitor", "Pop", "--", "git", "stash", "pop", "-q");
    expect(credited(repo, "config.ts")).toEqual([]);
  });
});
