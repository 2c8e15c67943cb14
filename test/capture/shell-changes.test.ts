import { describe, expect, test } from "bun:test";
import { findCheckout } from "../../src/git/checkout.ts";
import { sessionDiffs } from "../../src/provenance/session-diffs.ts";
import { tryLock } from "../../src/runtime/lock.ts";
import { requireSession } from "../../src/store/find-sessions.ts";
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
    "gone.md delete indirect",
    "moved.md move indirect old.md",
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

test("what a command brings back from git is nobody's", () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": "Mine\n" }).git("stash", "-q");
  session.prompt("Bring it back").shell("git stash pop -q").stop();
  expect(editsIn(repo)).toEqual([]);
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

test("a dirty file's text is kept, redacted, only from a session's touch until its commit", () => {
  const { repo, session } = shop();
  repo.write({ "notes.md": `token ghp_${"aB3d".repeat(9)}\n` });
  session.prompt("Append").shell("echo More >> notes.md").stop().end();
  expect(query(repo, "SELECT text FROM bases")).toEqual([{ text: "token [REDACTED]\n" }]);
  repo.commit("Notes");
  expect(query(repo, "SELECT path FROM snapshots UNION ALL SELECT text FROM bases WHERE text NOT NULL")).toEqual([]);
});

test("no text of a file that no session touched reaches the data folder", () => {
  const { repo, session, sandbox } = shop();
  repo.write({ "cards.csv": "holder,number\nzebra quartz,4000 1234\n", "notes.md": "A private thought\n" });
  session.prompt("Hello").stop().prompt("Look").shell("cat cards.csv notes.md; echo x > other.txt").stop();
  expect(query(repo, "SELECT path FROM snapshots ORDER BY 1").map(({ path }) => path)).toContain("cards.csv");
  expect(repo.exec(["grep", "-rlE", "zebra quartz|private thought", sandbox.data]).stdout).toBe("");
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

  test("a file that is filtered back into its place has been edited", () => {
    const repo = late((_, session, shell) => {
      session.prompt("Raise it");
      shell("sed s/30/60/ config.ts > next && mv next config.ts").stop();
    });
    expect(credited(repo, "config.ts")).toEqual(["export const timeout = 60;"]);
  });

  test("a new file is the command's whole", () => {
    const repo = late((_, session, shell) => {
      session.prompt("Generate");
      // A file's times come from a clock that may be some milliseconds behind.
      Bun.sleepSync(15);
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

/** The person saves files while a command runs. */
function shellBeside(session, command, files, after = ":") {
  const repo = session.folder.flush();
  const began = Date.now();
  Bun.sleepSync(10);
  repo.write(files).exec(["sh", "-c", after]);
  return session.tool("Bash", { command }, {}, { duration_ms: Date.now() - began });
}

describe("what a person saves is theirs, and carries no prompt", () => {
  const files = { "config.ts": `${CONFIG}export const mine = load(timeout);\n`, "fresh.ts": "make(build, config);\n" };
  const isTheirs = (repo) => {
    repo.commit("By hand");
    expect([repo.message(), credited(repo, "config.ts"), credited(repo, "fresh.ts")]).toEqual(["By hand", [], []]);
  };

  test.each([
    ["while the answer is written", (session) => session.stop()],
    ["after Esc, which sends no event", () => {}],
  ])("%s", (_, finish) => {
    const { repo, session } = shop();
    session.prompt("How do I ask for a raise?");
    repo.flush().write(files);
    finish(session);
    isTheirs(repo);
  });

  test.each([
    "make build",
    "docker compose up",
    "npm run build > $LOG 2>&1",
    "npm install",
    "cat config.ts fresh.ts",
    "npx eslint --fix .",
    "find . -name '*.ts' | xargs sed -i s/absent/other/",
    "sed -i s/absent/timeout/ config.ts",
    `python3 -c "open('out.txt', 'w').write(open('config.ts').read())"`,
    "touch config.ts && make build",
    "echo 'unclosed > config.ts",
  ])("during `%s`", (command) => {
    const { repo, session } = shop();
    shellBeside(session.prompt("Build it"), command, files).stop();
    isTheirs(repo);
  });

  test.each([
    "find . -name '*.pyc' -delete",
    "find . -name __pycache__ -exec rm -rf {} +",
    "git ls-files | grep log | xargs rm -f",
    "find . -name '*.md' | xargs sed -i /TODO/d",
    "sed -i s/absent/other/ *.ts",
    "npx prettier --write .",
  ])("and so is what they delete during `%s`", (command) => {
    const { repo, session } = shop();
    shellBeside(session.prompt("Tidy"), command, {
      "notes.md": null,
      "config.ts": "export const timeout = 30;\n",
    }).stop();
    repo.commit("By hand");
    expect(repo.message()).toBe("By hand");
  });

  test.each([
    "sed -i '/export const mine = load(timeout);/a export const theirs = 2;' config.ts",
    `perl - <<'EOF'\nmy $old = 'export const mine = load(timeout);';\nopen my $f, '>>', 'config.ts'; print $f "export const theirs = 2;\\n";\nEOF`,
  ])("though a script looks for it: %j", (command) => {
    const { repo, session } = shop();
    shellBeside(session.prompt("Add"), command, { "config.ts": files["config.ts"] }, command).stop();
    expect(credited(repo, "config.ts")).toEqual(["export const theirs = 2;"]);
  });

  test("in a file that the same command appends to", () => {
    const { repo, session } = shop();
    const command = "cat >> config.ts <<'EOF'\nexport const theirs = load(mine, timeout);\nEOF";
    shellBeside(
      session.prompt("Append"),
      `make build; ${command}`,
      { "config.ts": files["config.ts"] },
      command,
    ).stop();
    expect(credited(repo, "config.ts")).toEqual(["export const theirs = load(mine, timeout);"]);
  });
});

describe("lines that a command only brings", () => {
  const OLD = "// old\nexport const old = 1;\n\n12\nprint\n}\n";

  test.each([
    "LC_ALL=C cp old.js new.js",
    'for name in old; do cp "$name.js" new.js; done',
    "cat old.js > new.js",
    "tee new.js < old.js",
    "awk 'NR < 100 { print }' old.js > new.js",
    "sed -n '/^export const old = 1;/,/^}/p' old.js > new.js && sed -i 2d old.js",
    "git show HEAD:old.js > new.js",
    "sh -c 'dd if=old.js of=new.js'",
    "find . -name old.js -exec cp {} new.js ';'",
  ])("are nobody's, though `%s` ties its prompt to the commit", (command) => {
    const { repo, session } = shop({ files: { "old.js": OLD } });
    session.prompt("Copy it").shell(command).stop();
    repo.flush().commit("Copy");
    expect([promptsOn(repo), credited(repo, "new.js")]).toEqual([["Copy it"], []]);
  });

  test.each(["git restore --source mine .", "git take mine"])("from another commit are nobody's: `%s`", (command) => {
    const { repo, session } = shop();
    repo.git("config", "alias.take", "!f() { git restore --source $1 .; }; f");
    repo.git("checkout", "-qb", "mine");
    repo.write({ "hand.js": OLD }).commit("Mine");
    repo.git("checkout", "-q", "main");
    session.prompt("Bring my change here").shell(command).stop();
    repo.commit("Done");
    expect(credited(repo, "hand.js")).toEqual([]);
  });

  test("are told from those that it adds to them", () => {
    const { repo, session } = shop({ files: { "old.js": OLD } });
    session.prompt("Copy it").shell("{ echo '// Copied for the new shop'; cat old.js; } > new.js").stop();
    expect(credited(repo, "new.js")).toEqual(["// Copied for the new shop"]);
  });
});

test("a command that reorders or takes out a file's words ties its prompt to it", () => {
  const { repo, session } = shop({ settings: { batchWindowMinutes: 0 } });
  for (const script of ["s/(export) (const)/\\2 \\1/", "/retries/d"]) {
    session.prompt(`Run ${script}`).shell(`sed -i -E '${script}' config.ts`).stop();
    repo.commit("Done");
    expect(promptsOn(repo)).toEqual([`Run ${script}`]);
  }
});

test("a package manager ties its prompt to the files that it writes, and no line", () => {
  const { repo, session } = shop();
  shellBeside(session.prompt("Add zod"), "npm install zod", {
    "package-lock.json": '{\n  "zod": "install"\n}\n',
  }).stop();
  repo.commit("Zod");
  expect([promptsOn(repo), credited(repo, "package-lock.json")]).toEqual([["Add zod"], []]);
});

describe("a command is credited with the lines that it makes", () => {
  const BODY = ["{", '  "name": "shop",', "", '  "private": true', "}"];
  const LONG = Array.from({ length: 400 }, (_, index) => `export const setting${index} = ${index};`);
  const RAISED = ["export const timeout = 60;"];

  // biome-ignore format: one command a line
  test.each([
    ["a here-document", `cat > made.txt <<'EOF'\n${BODY.join("\n")}\nEOF`, "made.txt", BODY],
    ["one past the length that is stored of a command", `cat <<EOF | tee made.txt\n${LONG.join("\n")}\nEOF`, "made.txt", LONG],
    ["one that a formatter follows", "cat > made.txt <<EOF\nconst a='b'\nEOF\nsed -i \"s/='b'/ = \\\"b\\\";/\" made.txt", "made.txt", ['const a = "b";']],
    ["one that is moved into place", "mkdir sub; cd sub; cat > draft <<EOF\nMoved here\nEOF\nmv draft made.txt", "sub/made.txt", ["Moved here"]],
    ["a loop", 'for n in 1 2; do echo "square $n is $((n * n))"; done > made.txt', "made.txt", ["square 1 is 1", "square 2 is 4"]],
    ["printf", "F=made.txt; printf '%s\\n' one two >> \"$F\"", "made.txt", ["one", "two"]],
    ["seq", "seq 3 > made.txt", "made.txt", ["1", "2", "3"]],
    ["sed with a pattern", "sed -i -E 's/(timeout = )[0-9]+/\\160/' config.ts", "config.ts", RAISED],
    ["sed within a word", "sed -i 's/time/fade/' config.ts", "config.ts", ["export const fadeout = 30;"]],
    ["sed that only takes away", "sed -i '1s/export //' config.ts", "config.ts", ["const timeout = 30;"]],
    ["sed under xargs", "grep -l timeout *.ts | xargs sed -i s/30/60/", "config.ts", RAISED],
    ["sed that reorders", "sed -i -E '1s/(timeout) = (30)/\\2 = \\1/' config.ts", "config.ts", ["export const 30 = timeout;"]],
    ["sed that reads a here-document", "cat > ../part <<EOF\nread(this.part);\nEOF\nsed -i '1r ../part' config.ts", "config.ts", ["read(this.part);"]],
    ["perl", "perl -pi -e 's/30/60/' config.ts", "config.ts", RAISED],
    ["a script", `perl - <<'EOF'\nopen my $f, '>>', 'config.ts'; print $f "export const cap = 2;\\n";\nEOF`, "config.ts", ["export const cap = 2;"]],
  ])("by %s", (_, command, path, lines) => {
    const { repo, session } = shop();
    session.prompt("Do it").shell(command).stop();
    repo.commit("Done");
    expect([promptsOn(repo), credited(repo, path)]).toEqual([["Do it"], lines]);
  });

  test("from a person's uncommitted line, of which only a fingerprint was kept", () => {
    const { repo, session } = shop();
    repo.write({ "mine.js": "const zebra = load(1);\nconst apple = load(2);\n" });
    session.prompt("Rename").shell("sed -i s/zebra/horse/ mine.js").stop();
    expect(credited(repo, "mine.js")).toEqual(["const horse = load(1);"]);
  });

  test("from a here-document of an earlier call", () => {
    const { repo, session } = shop();
    session.prompt("Add").shell("cat > ../part <<EOF\nconst part = 1;\nEOF").shell("cat ../part >> config.ts").stop();
    expect(credited(repo, "config.ts")).toEqual(["const part = 1;"]);
  });

  test("from an edit tool's line of the same turn", () => {
    const { repo, session } = shop();
    session.prompt("Add").write("a.js", "const zebra = load(1);\n").shell("sed -i s/zebra/horse/ a.js").stop();
    expect(credited(repo, "a.js")).toEqual(["const horse = load(1);"]);
  });
});

describe("a whole file that is written with no word of what it held", () => {
  const MINE = `${CONFIG}export const mine = load('first');\n`;
  const THEIRS = "export const theirs = load('second');";
  const blindWrite = (session, content) => {
    session.folder.write({ "config.ts": content });
    return session.tool("Write", { file_path: session.folder.file("config.ts"), content });
  };
  const hereDocument = (session, content) => session.shell(`cat > config.ts <<'EOF'\n${content}EOF`, { atOnce: true });

  describe.each([
    ["by a tool", blindWrite],
    ["by a here-document", hereDocument],
  ])("%s", (_, write) => {
    test("is credited with its new lines once the worker has looked", () => {
      const { repo, session } = shop();
      repo.write({ "config.ts": MINE });
      session.prompt("Extend it").folder.flush();
      write(session, `${MINE}${THEIRS}\n`).stop();
      repo.commit("Both");
      expect(credited(repo, "config.ts")).toEqual([THEIRS]);
    });

    test("takes none of a person's lines before that, even when it is written twice", () => {
      const { repo, session } = shop();
      const release = tryLock(repo.flush().context(), "scan-1");
      repo.write({ "config.ts": MINE });
      write(write(session.prompt("Extend it"), `${MINE}${THEIRS}\n`), `${MINE}${THEIRS}\n`).stop();
      const early = repo.json("blame", "config.ts").lines.filter(({ ai }) => ai);
      repo.commit("Both");
      release();
      expect([early, promptsOn(repo), credited(repo, "config.ts")]).toEqual([[], ["Extend it"], []]);
    });
  });
});

describe("a line that changes only in a masked value", () => {
  const line = (seed) => `export const token = "ghp_${seed.repeat(9)}";`;

  test("is the assistant's if the assistant changed it", () => {
    const { repo, session } = shop({ files: { "key.ts": `${line("aB3d")}\n` } });
    session
      .prompt("Rotate it")
      .write("key.ts", `${line("zY9x")}\n`)
      .stop();
    repo.commit("Rotate");
    expect([promptsOn(repo), credited(repo, "key.ts")]).toEqual([["Rotate it"], [line("zY9x")]]);
    expect(repo.exec(["grep", "-rlE", "aB3d|zY9x", repo.sandbox.data]).stdout).toBe("");
  });

  test("is the person's if the person did", () => {
    const { repo, session } = shop();
    session
      .prompt("Add it")
      .write("key.ts", `export const service = "payments";\n${line("aB3d")}\n`)
      .stop();
    repo.flush().write({ "key.ts": `export const service = "payments";\n${line("zY9x")}\n` });
    repo.commit("Key");
    expect(credited(repo, "key.ts")).toEqual(['export const service = "payments";']);
  });
});
