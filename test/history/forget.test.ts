import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { forgetRepository } from "../../src/app/forget.ts";
import { Store } from "../../src/store/store.ts";
import { readText } from "../../src/system/files.ts";
import { HOUR } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, commitAt, MARCH, rows } from "./claude-transcript.ts";

/** The names of the files under a folder whose bytes hold a word. */
const filesWith = (folder, word) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readText(join(entry.parentPath, entry.name))?.includes(word))
    .map((entry) => entry.name);

test("no byte of a session is left in the data folder, even while another process has the store open", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const other = new ClaudeTranscript(sandbox, shop.path, { at: MARCH });
  const secret = new ClaudeTranscript(sandbox, shop.path, { at: MARCH });
  const bystander = new Store(shop.context());
  for (let round = 0; round < 3; round++) {
    for (let turn = 0; turn < 40; turn++) other.prompt(`Step ${round} ${turn}`).reply("Done ".repeat(100));
    secret.reply("More on xyzzyq").prompt("About xyzzyq").write("a.ts", "xyzzyq\n".repeat(2000));
    secret.call("Bash", { command: "echo xyzzyq" }).result().reply("So much for xyzzyq");
    shop.json("import");
  }
  expect(filesWith(sandbox.data, "yzzyq")).not.toEqual([]);
  expect(shop.json("forget", secret.id.slice(0, 8))).toMatchObject({
    prompts: 3,
    remaining: { transcript: secret.path },
  });
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
  expect(shop.json("search", "step", "--limit", "500").results).toHaveLength(120);
  expect(shop.json("stats").total.sessions).toBe(1);
  bystander.close();
});

test("import does not bring a session back, from its file or a fork, but takes what is said later", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH })
    .prompt("About xyzzyq")
    .write("a.ts", "xyzzyq");
  shop.json("import");
  transcript.prompt("Unread xyzzyq").reply("xyzzyq");
  shop.json("forget", transcript.id);
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
  transcript.subagent().prompt("Go").write("b.ts", "xyzzyq");
  transcript.fork().prompt("In the fork");
  transcript.at = Date.now();
  transcript.prompt("Later");
  shop.json("import");
  expect(rows(shop, "SELECT text FROM prompts ORDER BY at")).toEqual(["In the fork", "Later"]);
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
});

test("an imported prompt leaves the notes, and its neighbour stays", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH });
  transcript
    .prompt("Add tax")
    .write("tax.ts", code("tax"))
    .prompt("Add tips for xyzzyq")
    .write("tips.ts", code("tips"));
  commitAt(shop.write({ "tax.ts": code("tax"), "tips.ts": code("tips") }), MARCH + HOUR);
  shop.json("import");
  const notes = () => shop.git("log", "-p", "--glob=refs/notes/*");
  expect(notes()).toContain("xyzzyq");
  expect(shop.json("forget", transcript.id, "--prompt", "2")).toMatchObject({ prompts: 1, notes: 1 });
  transcript.reply("One more word on xyzzyq");
  shop.json("import");
  expect(notes()).not.toContain("xyzzyq");
  expect(notes()).toContain("Add tax");
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
});

test("a live prompt leaves the summary, the job does not bring it back, and its commit is named", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  shop.convtrack("init", "--assistant", "claude");
  const transcript = new ClaudeTranscript(sandbox, shop.path);
  const session = new ClaudeSession(shop, { id: transcript.id });
  session.prompt("Add tax for xyzzyq");
  const first = session.promptId;
  session.write("tax.ts", code("tax")).stop();
  const commit = shop.flush().commit("Tax");
  session.prompt("Add tips").write("tips.ts", code("tips")).stop();
  expect(filesWith(shop.flush().file(".talk"), "xyzzyq")).not.toEqual([]);

  const { stdout, stderr } = shop.convtrack("forget", session.id, "--turn", "1");
  expect(stderr).toContain("the one that was 2 is now 1");
  expect(stdout).toContain(`Forgot prompt 1 of session ${session.id.slice(0, 8)}.`);
  expect(stdout).toMatch(new RegExp(`commit messages +${commit.slice(0, 8)}\n`));
  transcript.prompt("Add tax for xyzzyq", first).reply("xyzzyq").prompt("Add tips", session.promptId);
  session.end();
  shop.flush().json("import");
  expect(rows(shop, "SELECT text FROM prompts")).toEqual(["Add tips"]);
  expect([...filesWith(shop.file(".talk"), "yzzyq"), ...filesWith(sandbox.data, "yzzyq")]).toEqual([]);
});

test("an uncommitted edit and an aborted commit leave no copy behind", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  shop.convtrack("init", "--assistant", "claude");
  const session = new ClaudeSession(shop).prompt("Add xyzzyq").write("a.ts", "xyzzyq\n").stop();
  shop.flush().git("add", "a.ts");
  expect(shop.exec(["git", "commit"], { env: { GIT_EDITOR: "false" } }).status).toBe(1);
  expect(filesWith(sandbox.data, "yzzyq").length).toBeGreaterThan(1);
  shop.json("forget", session.id);
  expect([...filesWith(shop.file(".talk"), "yzzyq"), ...filesWith(sandbox.data, "yzzyq")]).toEqual([]);
});

test("says so when a reader keeps the text in the log, and flush finishes the work", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const { id } = new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("About xyzzyq");
  shop.json("import");
  const reader = new Store(shop.flush().context());
  reader.run("BEGIN");
  reader.get("SELECT * FROM prompts");
  expect(shop.convtrack("forget", id)).toMatchObject({ status: 1, stderr: expect.stringContaining("convtrack flush") });
  reader.run("COMMIT");
  shop.flush();
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
});

test("works when the repository is gone, and refuses what does not exist", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const { id } = new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("One");
  shop.json("import");
  rmSync(shop.path, { recursive: true });
  const elsewhere = sandbox.folder();
  expect(elsewhere.convtrack("forget").status).toBe(2);
  expect(elsewhere.convtrack("forget", "").stderr).toContain("No session begins with");
  expect(elsewhere.convtrack("forget", id, "--prompt", "0").status).toBe(2);
  expect(elsewhere.convtrack("forget", id, "--prompt", "2").stderr).toContain("the session has 1 prompt");
  expect(elsewhere.json("forget", id).prompts).toBe(1);
});

test("a repository's own sessions go together, and can be imported again", async () => {
  const sandbox = new Sandbox();
  const [shop, api] = [sandbox.repo(), sandbox.repo("api")];
  new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("About xyzzyq").write("tax.ts", code("tax"));
  new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("Both").write(api.file("a.ts"), code("a"));
  commitAt(shop.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  shop.json("import");
  const runtime = { context: shop.context(), store: new Store(shop.context()) };
  expect(await forgetRepository(runtime, shop.file(".git"))).toEqual({ forgotten: 1, shared: 1 });
  expect(filesWith(sandbox.data, "yzzyq")).toEqual([]);
  expect(shop.git("log", "-p", "--glob=refs/notes/*")).not.toContain("xyzzyq");
  expect(shop.json("import")).toMatchObject({ prompts: 1, edits: 1, repositories: [{ ai_lines: 4 }] });
});
