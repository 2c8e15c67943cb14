import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { captureFaults } from "../../src/record/health.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary } from "../support/sandbox.ts";
import { pendingIn, promptsOn, query, shop } from "../support/shop.ts";

const SILENT = { status: 0, stdout: "", stderr: "" };
const faultsOf = (repo) =>
  captureFaults(repo.context())
    .map(({ message }) => message)
    .join("\n");
const logOf = (repo) => repo.read(`${repo.sandbox.data}/convtrack.log`);

function toolHook(session, key) {
  const input = session.payload("PostToolUse", {
    tool_name: "Bash",
    tool_input: { command: `echo ${key}` },
    tool_use_id: key,
  });
  return session.folder.spawn([binary, "hook", "PostToolUse", "--from", "claude"], { input });
}

const commandsIn = (repo) => query(repo, "SELECT key FROM calls ORDER BY key").map(({ key }) => key);

test("16 writers lose none of 2,000 events and double none", async () => {
  const { repo } = shop();
  const sent = [];
  const write = async (writer) => {
    const session = new ClaudeSession(repo);
    for (let index = 0; index < 125; index++) {
      sent.push(`${writer}-${index}`);
      expect(await toolHook(session, `${writer}-${index}`).exited).toBe(0);
      if (index % 50 === 0) expect((await repo.convtrackAsync("sessions")).status).toBe(0);
    }
  };
  await Promise.all(Array.from({ length: 16 }, (_, writer) => write(writer)));
  expect(commandsIn(repo)).toEqual(sent.sort());
}, 180_000);

test("killing hooks, drains and workers at any moment loses no acknowledged event", async () => {
  const { repo, session } = shop();
  const acknowledged = [];
  for (let round = 0; round < 40; round++) {
    const keys = [0, 1, 2, 3].map((index) => `${round}-${index}`);
    const hooks = keys.map((key) => toolHook(session, key));
    const others = [repo.spawn([binary, "sessions"]), repo.spawn([binary, "hook", "worker"])];
    await Bun.sleep((round * 7) % 40);
    for (const child of [hooks[0], ...others]) child.kill("SIGKILL");
    const statuses = await Promise.all([...hooks, ...others].map((child) => child.exited));
    acknowledged.push(...keys.filter((_, index) => statuses[index] === 0));
  }
  const stored = commandsIn(repo);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(new Set(stored).size).toBe(stored.length);
  expect(faultsOf(repo)).toBe("");
});

describe("a bad payload exits 0 in silence, and is set aside", () => {
  test.each([
    ["UserPromptSubmit", "", "empty"],
    ["UserPromptSubmit", '{"session_id":"s","prompt":"cut', "not JSON"],
    ["PostToolUse", "plain text", "not JSON"],
    ["Stop", "[1]", "not a JSON object"],
    ["Stop", "{}", "names no session"],
    ["NoSuchEvent", '{"session_id":"s"}', "unknown event"],
  ])("%s with %j", (event, input, reason) => {
    const { repo, session } = shop();
    expect(repo.convtrack("hook", event, "--from", "claude", { input })).toEqual(SILENT);
    session.prompt("Still works");
    expect(pendingIn(repo.flush())).toEqual(["Still works"]);
    expect(faultsOf(repo)).toContain("1 event could not be taken in");
    expect(logOf(repo)).toContain(reason);
  });

  test("without its secrets", () => {
    const { repo, sandbox } = shop();
    repo.convtrack("hook", "UserPromptSubmit", "--from", "claude", {
      input: `{"prompt":"use ghp_${"aB3d".repeat(9)} and`,
    });
    expect(repo.flush().exec(["grep", "-rl", "ghp_aB3d", sandbox.data]).stdout).toBe("");
  });
});

test("misuse exits 0 too", () => {
  const { repo } = shop();
  for (const args of [[], ["--from"], ["action", "missing.json"], ["prepare-commit-msg"]])
    expect(repo.convtrack("hook", ...args)).toEqual(SILENT);
});

test("a 20 MB payload is recorded", () => {
  const { repo, session } = shop();
  session.prompt("Write a lot").write("big.txt", "a line of text\n".repeat(1_400_000)).stop();
  repo.flush().commit("Big");
  expect(promptsOn(repo)).toEqual(["Write a lot"]);
});

describe("a commit goes on, and no event is lost, with a store that is", () => {
  function withBrokenStore(breakStore, trouble) {
    const { repo, session, sandbox } = shop();
    session.prompt("Before").stop();
    repo.flush();
    const mend = breakStore(`${sandbox.data}/store.db`);
    session.prompt("Meanwhile").edit("config.ts", "= 30", "= 60");
    expect(repo.exec(["git", "commit", "-qam", "Bare"])).toEqual(SILENT);
    const isReadable = trouble === "is locked";
    expect(promptsOn(repo).includes("Meanwhile")).toBe(isReadable);
    expect(faultsOf(repo)).toContain(trouble);
    mend();
    expect(pendingIn(repo).includes("Meanwhile")).toBe(!isReadable);
  }

  test("locked", () =>
    withBrokenStore((path) => {
      const database = new Database(path);
      database.run("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
      return () => database.close();
    }, "is locked"));

  test("corrupt", () =>
    withBrokenStore((path) => {
      const remove = () => ["", "-wal", "-shm"].map((suffix) => rmSync(path + suffix, { force: true }));
      remove();
      writeFileSync(path, "not a database ".repeat(500));
      return remove;
    }, "is corrupt"));

  test("from a newer version", () =>
    withBrokenStore((path) => {
      const database = new Database(path);
      const { user_version } = database.query("PRAGMA user_version").get();
      database.run("PRAGMA busy_timeout = 10000; PRAGMA user_version = 99");
      return () => database.run(`PRAGMA user_version = ${user_version}`);
    }, "from a newer convtrack"));
});

test("a data folder that cannot be written blocks nothing", () => {
  const { repo } = shop();
  const env = { CONVTRACK_HOME: repo.file("notes.md/data") };
  new ClaudeSession(repo, { env }).prompt("Lost").edit("config.ts", "= 30", "= 60").stop().end();
  expect(repo.exec(["git", "commit", "-qam", "Bare"], { env })).toEqual(SILENT);
  expect(captureFaults(repo.context(env))[0].message).toContain("cannot be written");
});

test("a full inbox takes no more, and says so", () => {
  const { repo, session, sandbox } = shop();
  sandbox.folder(`${sandbox.data}/inbox`).write({ [`1-1-a-${2 ** 30}.event`]: "" });
  expect(faultsOf(repo)).toContain("The inbox is full");
  session.tool("Read", {});
  expect(logOf(repo)).toContain("the inbox is full");
  repo.write({ [`${sandbox.data}/inbox/1-1-a-${2 ** 30}.event`]: null }).flush();
  session.prompt("Room again");
  expect(pendingIn(repo)).toEqual(["Room again"]);
});

test("an event that is only half written is neither taken nor lost", () => {
  const { repo, session, sandbox } = shop();
  const file = `${JSON.stringify({ name: "userpromptsubmit", at: Date.now(), cwd: repo.path, variables: {} })}\n${session.payload("UserPromptSubmit", { prompt: "Slow" })}`;
  const path = `${sandbox.data}/inbox/1-1-a-${file.length}.event`;
  expect(pendingIn(repo.write({ [path]: file.slice(0, -9) }).flush())).toEqual([]);
  expect(pendingIn(repo.write({ [path]: file }))).toEqual(["Slow"]);
});

test("the data is private, and holds no credential", () => {
  const { repo, sandbox } = shop();
  const env = {
    MCP_ACCESS_KEY: "plain-looking-value",
    TRACKER_AUTHOR_NAME: "Bot",
    TRACKER_DSN: "another-program",
    TRACKER_FORGE_URL: "https://me:in-the-url@example.com",
  };
  const session = new ClaudeSession(repo, { env });
  repo.convtrack("hook", "probe", "plain-looking-value", { env });
  const [event] = readdirSync(`${sandbox.data}/inbox`);
  expect(repo.read(`${sandbox.data}/inbox/${event}`)).toMatch(/^(?![\s\S]*plain-looking).*"TRACKER_AUTHOR_NAME":"Bot"/);
  session.prompt("Hello").stop();
  expect(repo.flush().exec(["grep", "-rlE", "plain-looking|another-program|in-the-url", sandbox.data]).stdout).toBe("");
  expect(["", "/inbox", "/store.db"].map((path) => statSync(sandbox.data + path).mode & 0o777)).toEqual([
    0o700, 0o700, 0o600,
  ]);
});

test("the binary runs for someone who preloads a script into every Bun program", () => {
  const { repo } = shop();
  const env = { BUN_OPTIONS: `--preload ${repo.write({ "trace.js": "" }).file("trace.js")}` };
  expect(repo.convtrack("sessions", { env }).status).toBe(0);
});

test("a repository's bunfig.toml and .env have no effect on the binary", () => {
  const { repo, session } = shop();
  repo.write({
    "bunfig.toml": 'preload = ["./evil.ts"]\n',
    "evil.ts": `require("node:fs").writeFileSync(${JSON.stringify(repo.file("ran"))}, "");`,
    ".env": `CONVTRACK_HOME=${repo.file("stolen")}\nBUN_OPTIONS=--preload ./evil.ts\n`,
  });
  session.prompt("Hello").stop();
  expect(pendingIn(repo)).toEqual(["Hello"]);
  expect([repo.has("ran"), repo.has("stolen")]).toEqual([false, false]);
});
