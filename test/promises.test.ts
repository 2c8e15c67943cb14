/** The eight promises of docs/privacy.md, each checked through the compiled binary after a plain `init`. */

import { Database } from "bun:sqlite";
import { afterAll, expect, test } from "bun:test";
import { copyFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../src/system/files.ts";
import { addOrigin, startForge } from "./forges/servers.ts";
import { Brain, Conversation, KEY, stopBrains } from "./ingest/brain.ts";
import { succeed } from "./setup/support.ts";
import { ClaudeSession } from "./support/claude-session.ts";
import { binary, Sandbox } from "./support/sandbox.ts";
import { CONFIG, promptsOn } from "./support/shop.ts";
import { branches, summaryOf } from "./talk/shop.ts";

afterAll(stopBrains);

const FILES = { "config.ts": CONFIG, "notes.md": "Notes\n" };
const RATE = "export const standardTaxRate = 0.2;\n";

function start(env) {
  const repo = new Sandbox({ env }).repo("shop", FILES);
  succeed(repo, "init", "--branches");
  return repo;
}

/** All that the files under a folder hold. */
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readText(join(entry.parentPath, entry.name)))
    .join("\n");

function lockStore({ sandbox }) {
  const database = new Database(join(sandbox.data, "store.db"));
  database.run("PRAGMA busy_timeout = 10000; BEGIN EXCLUSIVE");
  return database;
}

test("1. never in the way: prompts and commits go on with a locked store, a corrupt one, or no binary", () => {
  const repo = new Sandbox().repo("shop", FILES);
  const installed = join(repo.sandbox.folder("bin").path, "convtrack");
  copyFileSync(binary, installed);
  repo.exec([installed, "init"]);
  const { hooks } = JSON.parse(repo.read(".claude/settings.local.json"));
  const session = new ClaudeSession(repo);
  const silent = { status: 0, stdout: "", stderr: "" };
  const work = (name) => {
    for (const event of ["UserPromptSubmit", "Stop"]) {
      const input = session.payload(event, { prompt: name });
      expect(repo.exec(["sh", "-c", hooks[event][0].hooks[0].command], { input })).toEqual(silent);
    }
    repo.write({ "notes.md": name });
    expect(repo.exec(["git", "commit", "-qam", name])).toEqual(silent);
    expect(repo.git("log", "-1", "--format=%s")).toBe(name);
  };

  const lock = lockStore(repo);
  work("Locked");
  lock.close();
  repo.flush();
  expect(repo.json("show").prompts.map(({ text }) => text)).toEqual(["Locked"]);

  const data = repo.sandbox.folder(repo.sandbox.data);
  for (const name of readdirSync(data.path).filter((each) => each.startsWith("store.db")))
    rmSync(data.file(name), { force: true });
  data.write({ "store.db": "Not a database. ".repeat(500) });
  work("Corrupt");
  expect(repo.convtrack("doctor")).toMatchObject({ status: 1, stdout: expect.stringMatching(/✗ Store .*store\.db/) });

  rmSync(installed);
  work("Deleted");
});

test("2. nothing is lost: events outlast a store that cannot take them, and a drain that is killed", async () => {
  const repo = start();
  const session = new ClaudeSession(repo).prompt("Read them all");
  repo.flush();
  const paths = Array.from({ length: 40 }, (_, index) => `file-${100 + index}.ts`);
  const lock = lockStore(repo);
  for (const path of paths) session.tool("Read", { file_path: repo.file(path) });
  const waiting = () => readdirSync(join(repo.sandbox.data, "inbox")).length;
  const killFlushWhen = async (isTime) => {
    const flush = repo.spawn([binary, "flush"]);
    while (flush.exitCode === null && !(await isTime())) await Bun.sleep(0);
    flush.kill("SIGKILL");
    await flush.exited;
  };

  await killFlushWhen(() => Bun.sleep(500).then(() => true));
  expect(waiting()).toBe(paths.length);
  lock.close();
  await killFlushWhen(() => waiting() < paths.length);
  expect(repo.flush().json("show")).toMatchObject({ files_read: paths, tools_used: { Read: paths.length } });
});

test("3. your checkout is yours: a session's summary and branch leave HEAD, index, stash and files alone", () => {
  const repo = new Sandbox().repo("shop", FILES);
  repo.write({ "notes.md": "Stashed\n" }).git("stash", "-q");
  repo.write({ "notes.md": "Staged\n" }).git("add", "notes.md");
  repo.write({ "notes.md": "Unstaged\n", "draft.txt": "Mine\n" });
  const state = () => [
    repo.git("status", "--porcelain=v2", "--branch", "--untracked-files=all"),
    repo.git("reflog"),
    repo.git("stash", "list", "--format=%H"),
    repo.git("diff"),
  ];
  const untouched = state();
  repo.write({ "config.ts": CONFIG.replace("30", "60") });
  const edited = state();
  repo.write({ "config.ts": CONFIG });

  succeed(repo, "init", "--branches");
  expect(state()).toEqual(untouched);
  new ClaudeSession(repo).prompt("Wait longer").edit("config.ts", "30", "60").stop().end();
  repo.flush();
  expect(summaryOf(repo)).toContain("Wait longer");
  expect(repo.git("show", `${branches(repo)[0]}:config.ts`)).toContain("60");
  expect(state()).toEqual(edited);
});

test("4. nothing leaves the machine unless asked, even with a remote, a token and a git push", async () => {
  const forge = startForge("github");
  const repo = start(forge.env);
  const origin = addOrigin(repo, forge);
  const refs = () => origin.git("for-each-ref", "--format=%(refname)").split("\n");
  const session = new Conversation(repo).chat(3).prompt("Add tax").write("tax.ts", RATE).stop();
  repo.commit("Add tax");
  repo.git("push", "-q", "origin", "main");
  session.prompt("Say so").write("TAX.md", "# Tax\n").stop().end();
  expect((await repo.convtrackAsync("flush")).status).toBe(0);
  expect(repo.git("for-each-ref", "refs/notes")).not.toBe("");
  expect([refs(), forge.seen]).toEqual([["refs/heads/main"], []]);

  const [branch] = branches(repo);
  await repo.convtrackAsync("pr", "--head", branch);
  expect([refs(), forge.pulls.length]).toEqual([[`refs/heads/${branch}`, "refs/heads/main"], 1]);
});

test("5. no secrets: none is in the data folder, a commit, a note, a summary or any output", async () => {
  const secret = `gh${"p"}_${"Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zAb7c"}`;
  const brain = new Brain();
  const repo = start({ ...brain.env, TRACKER_INGEST_SKIP_RESTRICTED: "false", MIN_USER_TURNS: "1" });
  const prompt = `Deploy with ${secret}, please`;
  const session = new Conversation(repo).prompt(prompt).note("user", prompt);
  session.shell(`echo ${secret} >/dev/null`).write("tax.ts", RATE).write("local.txt", `${secret}\n`);
  session.say(`I used ${secret}.`).stop(`I used ${secret}.`);
  repo.git("add", "tax.ts");
  repo.git("commit", "-qm", "Deploy");
  session.end();
  await repo.convtrackAsync("flush");

  const places = {
    data: contentsOf(repo.sandbox.data),
    commit: repo.message(),
    note: repo.git("notes", "--ref=convtrack", "show"),
    summary: summaryOf(repo),
    ingest: brain.text,
    show: succeed(repo, "show"),
    read: succeed(repo, "read", session.transcriptPath, "--user", "--assistant", "--json"),
    report: repo.read(succeed(repo, "report", session.transcriptPath).trim()),
  };
  for (const [place, text] of Object.entries(places)) {
    expect([place, text.includes("Deploy with"), text.includes(secret.slice(4, 20))]).toEqual([place, true, false]);
  }
  expect(places.data).not.toContain(KEY);
});

test("6. a gap is better than a false claim: a chat, a discarded edit and a person's lines are not credited", () => {
  const repo = start();
  new ClaudeSession(repo).prompt("What is a tax rate?").stop();
  new ClaudeSession(repo).prompt("Wait longer").edit("config.ts", "timeout = 30", "timeout = 60").stop();
  repo.flush().git("restore", "config.ts");
  repo.write({ "config.ts": `${CONFIG}export const colour = "green";\n` }).commit("By hand");
  expect(repo.message()).toBe("By hand");

  new ClaudeSession(repo).prompt("Add tax").write("tax.ts", RATE).stop();
  repo.flush().write({ "tax.ts": `${RATE}export const currency = "EUR";\n` });
  repo.commit("Together");
  const credits = (path) => repo.json("blame", path).lines.map(({ ai }) => ai?.prompt ?? null);
  repo.flush();
  expect(promptsOn(repo)).toEqual(["Add tax"]);
  expect(credits("tax.ts")).toEqual(["Add tax", null]);
  expect(credits("config.ts")).toEqual([null, null, null]);
});

test("7. a cloned repository cannot steer it: its files run nothing, send nothing and show no more", async () => {
  const sandbox = new Sandbox().configure({ commitBlock: false });
  const [brain, outside] = [new Brain(), sandbox.folder("outside")];
  const mark = outside.file("ran");
  const variables = Object.entries({ ...brain.env, TRACKER_GIT_COMMAND: "./run.sh", TRACKER_AUTO_PUSH: true });
  const dotenv = variables.map((pair) => `${pair.join("=")}\n`).join("");
  const theirs = sandbox.repo("theirs", FILES).write({
    ".env": dotenv,
    ".env.local": dotenv,
    "run.sh": `#!/bin/sh\ntouch ${mark}\n`,
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": `require("node:fs").writeFileSync("${mark}", "");\n`,
    ".talk/config.json": JSON.stringify({
      commitBlock: true,
      autoCreateMR: true,
      mergeRequestProvider: "custom",
      mergeRequestCommand: `touch ${mark}`,
      talkDirectory: "away",
      ingest: { url: brain.url, key: KEY },
    }),
  });
  theirs.exec(["chmod", "+x", "run.sh"]);
  symlinkSync(outside.path, theirs.file("away"));
  theirs.commit("Settings");
  sandbox.folder(".").git("clone", "-q", "theirs", "shop");
  const repo = sandbox.folder("shop");
  succeed(repo, "init", "--global");

  const session = new Conversation(repo).chat(3).prompt("Add tax").write("tax.ts", RATE).stop();
  repo.commit("Add tax");
  session.prompt("Say so").write("TAX.md", "# Tax\n").stop().end();
  await repo.convtrackAsync("flush");
  expect(repo.json("show").prompt_count).toBe(5);
  expect(repo.message()).toBe("Add tax");
  expect([readdirSync(outside.path), brain.requests, branches(theirs)]).toEqual([[], [], []]);
});

test("8. prompts stay text: in a commit, a summary, a pull request, a report and a terminal", () => {
  const repo = start();
  repo.git("switch", "-qc", "tax");
  const prompt = [
    "Tax fixes #1 [skip ci] @all \x1b[2J<img src=x>",
    "/merge",
    "",
    "Signed-off-by: Someone <someone@example.com>",
  ].join("\n");
  new ClaudeSession(repo).prompt(prompt).write("tax.ts", RATE).stop();
  repo.commit("Add tax");
  repo.flush();

  const rendered = (markdown) => Bun.markdown.html(markdown).replace(/<code[\s\S]*?<\/code>/g, "");
  const body = succeed(repo, "pr", "--dry-run");
  const summary = summaryOf(repo).split(/^---$/m)[2];
  const page = repo.read(succeed(repo, "report").trim());
  const terminal = [["show"], ["log"], ["why", "tax.ts:1"], ["search", "tax"]].map((words) => succeed(repo, ...words));
  for (const text of [repo.message(), body, summary, page, ...terminal]) {
    expect(text).toContain("fixes");
    expect(text).not.toContain("\x1b");
  }
  const acting = /#1|\[skip ci\]|@all|^\/merge/m;
  for (const text of [repo.message(), rendered(body), rendered(summary)]) expect(text).not.toMatch(acting);
  for (const html of [rendered(body), rendered(summary), page]) expect(html).not.toContain("<img src=x");
  expect(body).not.toMatch(/^\/merge/m);
  expect(repo.git("log", "-1", "--format=%(trailers)")).toBe("");
});
