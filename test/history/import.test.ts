import { expect, test } from "bun:test";
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { waitingTranscripts } from "../../src/import/waiting.ts";
import { Store } from "../../src/store/store.ts";
import { DAY, HOUR } from "../../src/text/format.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, commitAt, MARCH, rows } from "./claude-transcript.ts";

function start() {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  return { sandbox, shop, transcript: new ClaudeTranscript(sandbox, shop.path, { at: MARCH }) };
}

const EDITS = "SELECT root, path FROM edits LEFT JOIN checkouts ON checkouts.id = checkout_id ORDER BY edits.at, path";

test("traces a past commit to its prompt, and changes nothing else", () => {
  const { shop, transcript } = start();
  transcript.prompt("Add tax").write("tax.ts", code("tax")).reply("Working on it").reply("Added tax.");
  transcript
    .prompt("Add tips")
    .call("Write", { file_path: shop.file("tips.ts"), content: code("tips") })
    .result({}, true);
  const commit = commitAt(shop.write({ "tax.ts": code("tax"), "tips.ts": code("tips") }), MARCH + HOUR);

  const { stdout, stderr } = shop.convtrack("import");
  expect(stdout).toStartWith(`Imported 2 prompts and 1 edit from 1 session.\n${shop.path}: traced 4 of `);
  expect(stderr).toBe("");
  expect(shop.json("blame", "tax.ts").lines[1].ai).toMatchObject({ session_id: transcript.id, prompt: "Add tax" });
  expect(shop.json("blame", "tips.ts").lines[1].ai).toBeNull();
  expect(rows(shop, "SELECT text, reply, model FROM prompts LIMIT 1")).toEqual([
    ["Add tax", "Added tax.", "claude-opus-5-6"],
  ]);
  expect(rows(shop, "SELECT count(*) FROM pending")).toEqual([0]);
  expect([shop.git("rev-parse", "HEAD"), shop.git("status", "--porcelain")]).toEqual([commit, ""]);
  expect(shop.convtrack("import").stdout).toBe("Nothing new in 1 transcript.\n");
});

test("a later import matches a new commit to old edits, and an old commit to new ones", () => {
  const { sandbox, shop, transcript } = start();
  transcript.prompt("Add both").write("tax.ts", code("tax")).write("tips.ts", code("tips"));
  commitAt(shop.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  commitAt(shop.write({ "old.ts": code("old") }), MARCH + 2 * HOUR);
  shop.json("import");
  commitAt(shop.write({ "tips.ts": code("tips") }), MARCH + 3 * DAY);
  expect(shop.json("import").repositories).toMatchObject([{ ai_lines: 8 }]);
  new ClaudeTranscript(sandbox, shop.path, { at: MARCH + HOUR }).prompt("Found late").write("old.ts", code("old"));
  shop.json("import");
  expect(shop.json("blame", "old.ts").lines[0].ai.prompt).toBe("Found late");
});

test("without git it takes in the sessions, and the next import matches them", () => {
  const { sandbox, shop, transcript } = start();
  transcript.prompt("Add tax").write("tax.ts", code("tax"));
  commitAt(shop.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  const { status, stderr } = shop.convtrack("import", { env: { PATH: sandbox.home } });
  expect([status, stderr]).toEqual([0, expect.stringContaining("git is needed to match sessions to commits")]);
  expect(sandbox.folder().json("import")).toMatchObject({ prompts: 0, repositories: [{ ai_lines: 4 }] });
});

test("an import that is killed is finished by the next", async () => {
  const { sandbox, shop } = start();
  for (let session = 0; session < 40; session++) {
    const transcript = new ClaudeTranscript(sandbox, "/gone/shop", { at: MARCH + session * HOUR });
    for (let turn = 0; turn < 20; turn++) transcript.prompt(`Step ${turn}`).write("README.md", code(`f${turn}`));
  }
  const store = new Store(shop.context());
  const child = shop.spawn([binary, "import", "--repo", "."]);
  while (child.exitCode === null && !store.get("SELECT 1 FROM prompts")) await Bun.sleep(1);
  child.kill("SIGKILL");
  await child.exited;
  shop.json("import", "--repo", ".");
  expect(rows(shop, "SELECT path, count(*) FROM edits GROUP BY 1")).toEqual([["README.md", 800]]);
  expect(shop.json("stats").total).toMatchObject({ sessions: 40, prompts: 800, input_tokens: 80_000 });
});

test("a growing transcript ends up as if it had been read once", () => {
  const { shop, transcript } = start();
  const steps = [
    () => transcript.prompt("yes").reply("Thinking", { id: "msg_1", output: 3 }),
    () => transcript.reply("Still thinking", { id: "msg_1", output: 50 }),
    () => transcript.call("Write", { file_path: shop.file("a.ts"), content: code("a") }),
    () => transcript.result({ type: "create" }).reply("Done"),
    () => transcript.prompt("yes"),
    () => appendFileSync(transcript.path, '{"type":"user","mess'),
  ];
  for (const step of steps) {
    step();
    expect(shop.json("import").transcripts).toMatchObject({ read: 1, bad_lines: 0 });
  }
  expect(rows(shop, "SELECT text, reply FROM prompts")).toEqual([
    ["yes", "Done"],
    ["yes", null],
  ]);
  expect(rows(shop, "SELECT (SELECT count(*) FROM calls) AS calls, count(*) FROM edits")).toEqual([[1, 1]]);
  expect(shop.json("stats").total).toMatchObject({ prompts: 2, input_tokens: 300, output_tokens: 70 });
});

test("what forks and copies share is counted once, and a subagent's work goes to the prompt that started it", () => {
  const { sandbox, shop, transcript } = start();
  transcript.prompt("Add tax").write("tax.ts", code("tax"));
  transcript.subagent().prompt("You are a worker").write("rates.ts", code("rates")).reply("Rates are in");
  transcript.reply("Done");
  const fork = transcript.fork().prompt("Now tips").write("tips.ts", code("tips"));
  Bun.sleepSync(20);
  transcript.fork();
  expect(shop.json("import")).toMatchObject({ sessions: 2, prompts: 2, edits: 3 });

  sandbox.folder("backup").write({ "deep/copy.jsonl": readFileSync(transcript.path), "notes.json": "{}" });
  expect(shop.json("import", "../backup")).toMatchObject({ sessions: 0, failures: [] });
  const credits =
    "SELECT key, text, path FROM edits JOIN prompts ON prompts.id = prompt_id JOIN sessions ON sessions.id = edits.session_id";
  expect(rows(shop, `${credits} ORDER BY path`)).toEqual([
    [transcript.id, "Add tax", "rates.ts"],
    [transcript.id, "Add tax", "tax.ts"],
    [fork.id, "Now tips", "tips.ts"],
  ]);
  expect(shop.json("stats").total).toMatchObject({ sessions: 2, input_tokens: 500 });
});

test("a transcript that was rewritten with new ids adds nothing", () => {
  const { shop, transcript } = start();
  transcript.prompt("Add tax").write("tax.ts", code("tax"));
  shop.json("import");
  writeFileSync(transcript.path, readFileSync(transcript.path, "utf8").replace(/"uuid":"|msg_/g, "$&new-"));
  expect(shop.json("import")).toMatchObject({ prompts: 0, edits: 0 });
  expect(shop.json("stats").total.input_tokens).toBe(100);
});

test("redacts, and honours each repository's settings", () => {
  const { sandbox, shop, transcript } = start();
  const token = `ghp_${"a1B2".repeat(9)}`;
  shop.write({ ".talk/config.json": '{"trackAllTools": false, "redactPatterns": ["ACME-\\\\d+"]}' });
  const diary = sandbox.repo("diary").write({ ".talk/config.json": '{"enabled": false}' });
  transcript
    .prompt(`Use ${token} for ACME-42`)
    .write("ci.ts", `use("${token}")\n`)
    .call("Bash", { command: "ls" })
    .result();
  transcript.write(diary.file("today.md"), "Dear diary\n").reply(`Set ${token}`);
  new ClaudeTranscript(sandbox, diary.path, { at: MARCH }).prompt("Dear diary");

  expect(sandbox.folder().json("import").transcripts).toMatchObject({ read: 1, disabled: 1 });
  const stored = rows(shop, "SELECT text || reply FROM prompts UNION ALL SELECT after FROM edits").join();
  expect(stored).toContain("REDACTED");
  expect(stored).not.toMatch(/ghp_a1|ACME-42|diary/);
  expect(rows(shop, "SELECT DISTINCT kind FROM calls")).toEqual(["edit"]);
});

test("names what it cannot read, and takes in the rest", () => {
  const { shop, transcript } = start();
  transcript.prompt("One");
  appendFileSync(transcript.path, "not json\n");
  transcript.prompt("Two");
  const { status, stdout, stderr } = shop.convtrack("import", "README.md", transcript.path);
  expect([status, stdout]).toEqual([1, "Imported 2 prompts and 0 edits from 1 session.\n"]);
  expect(stderr).toContain("skipped 1 line");
  expect(stderr).toContain("README.md is not a transcript");
  expect(shop.convtrack("import", "nowhere").stderr).toContain("There is no file or folder nowhere");
  expect(shop.convtrack("import", "--repo", "..").stderr).toContain("not in a git repository");
});

test("two imports at once take each thing once", async () => {
  const { shop, transcript } = start();
  for (let turn = 0; turn < 300; turn++) transcript.prompt(`Step ${turn}`).write(`f${turn}.ts`, code(`f${turn}`));
  const results = await Promise.all([shop.convtrackAsync("import"), shop.convtrackAsync("import")]);
  expect(results.map(({ stderr }) => stderr)).toEqual(["", ""]);
  expect(rows(shop, "SELECT count(DISTINCT prompt_id), count(*) FROM edits")).toEqual([[300, 300]]);
  expect(shop.json("stats").total).toMatchObject({ prompts: 300, input_tokens: 30_000 });
});

test("counts the transcripts that wait", () => {
  const { shop, transcript } = start();
  transcript.prompt("One");
  const runtime = { context: shop.context(), store: new Store(shop.context()) };
  expect(waitingTranscripts(runtime)).toBe(1);
  shop.json("import");
  expect(waitingTranscripts(runtime)).toBe(0);
});

test("--repo maps other people's checkouts, worktrees and Windows paths", () => {
  const sandbox = new Sandbox();
  const files = [
    "src/a.ts",
    "src/b.ts",
    "src/Api/c.ts",
    "d.ts",
    "src/d.ts",
    "src/e.ts",
    "src/gone.ts",
    ".claude/settings.json",
  ];
  const shop = sandbox
    .repo("shop", null)
    .write(Object.fromEntries(files.map((path, index) => [path, code(`f${index}`)])));
  commitAt(shop, MARCH + DAY);
  commitAt(shop.write({ "src/gone.ts": null }), MARCH + 2 * DAY);
  const session = (cwd, hour) => new ClaudeTranscript(sandbox, cwd, { at: MARCH + hour * HOUR }).prompt("Work");
  session("/Users/ana/shop", 0).write("src/a.ts", code("f0")).write(".worktrees/fix/src/b.ts", code("f1"));
  session("c:\\Users\\bo\\shop", 1).write("C:\\Users\\bo\\shop\\src\\api\\c.ts", code("f2"));
  session("/Users/ana/shop/.claude/worktrees/tidy", 2).write("d.ts", code("f3")).write("scratch.md", "x");
  session("/home/cy/shop/src", 3).write("d.ts", code("f4")).write("/home/cy/.claude/settings.json", "{}");
  session("/home/di/work", 4).write("shop-2/src/e.ts", code("f5")).write("shop-2/src/gone.ts", code("f6"));
  session("/home/di/chat", 5);

  expect(shop.json("import", "--repo", ".")).toMatchObject({ unplaced_sessions: 0, repositories: [{ ai_lines: 28 }] });
  expect(rows(shop, EDITS)).toEqual([
    ...["src/a.ts", "src/b.ts", "src/Api/c.ts", "d.ts", "scratch.md", "src/d.ts"].map((path) => [shop.path, path]),
    [null, "/home/cy/.claude/settings.json"],
    ...["src/e.ts", "src/gone.ts"].map((path) => [shop.path, path]),
  ]);
  expect(shop.json("stats").total.sessions).toBe(6);
  expect(shop.json("import", "--repo", ".").repositories).toEqual([]);
});

test("finds a checkout that moved and a worktree that is gone, but not another project with the same file names", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo("shop", { "src/index.ts": code("shop"), "src/tax.ts": code("tax") });
  const session = (cwd, hour) => new ClaudeTranscript(sandbox, cwd, { at: MARCH + hour * HOUR }).prompt("Work");
  session(`${sandbox.root}/old-shop`, 0).write("src/index.ts", code("shop"));
  session(`${shop.path}/.worktrees/tax`, 1).write("src/tax.ts", code("tax"));
  session(`${sandbox.root}/blog`, 2).write("src/index.ts", code("blog"));

  expect(sandbox.folder().convtrack("import").stderr).toContain("1 session ran in a folder that is gone");
  const expected = (root) => [
    [root, "src/index.ts"],
    [root, "src/tax.ts"],
    [null, `${sandbox.root}/blog/src/index.ts`],
  ];
  expect(rows(shop, EDITS)).toEqual(expected(shop.path));

  // As a move to another disk does.
  cpSync(shop.path, `${sandbox.root}/store`, { recursive: true });
  rmSync(shop.path, { recursive: true });
  const moved = sandbox.folder("store");
  moved.json("import");
  expect(rows(moved, EDITS)).toEqual(expected(moved.path));
  expect(moved.json("search", "work").results).toHaveLength(2);
});

test("--repo takes a session from another clone only if its transcript is named", () => {
  const { sandbox, shop, transcript } = start();
  transcript.prompt("Add tax").write("tax.ts", code("tax"));
  const clone = sandbox.repo("clone", { "tax.ts": code("tax") });
  clone.json("import", "--repo", ".");
  expect(rows(shop, EDITS)).toEqual([[shop.path, "tax.ts"]]);
  clone.json("import", transcript.path, "--repo", ".");
  expect(rows(shop, EDITS)).toEqual([[clone.path, "tax.ts"]]);
  expect([shop, clone].map((repo) => repo.json("search", "tax").results.length)).toEqual([0, 1]);
});
