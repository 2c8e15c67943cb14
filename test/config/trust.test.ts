import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { loadConfig } from "../../src/config/load.ts";
import { SETTING_NAMES, settingOf, variableOf } from "../../src/config/settings.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { Sandbox } from "../support/sandbox.ts";
import { branches, finish, notes, summaries } from "../talk/shop.ts";

const json = JSON.stringify;
const settingsOf = (repo) => loadConfig(repo.context(), findCheckout(repo.path)).settings;
const init = (repo, ...flags) => repo.convtrack("init", "--assistant", "claude", ...flags).stdout;

/** For every setting: when a tracked file's value counts, that value, and a safer one of the user's. */
// biome-ignore format: one setting a line reads as a table
const TABLE = {
  enabled: ["always, unless yours", true, false],
  trackAllTools: ["always, unless yours", true, false],
  commitBlock: ["always, unless yours", true, false],
  "ingest.enabled": ["always, unless yours", true, false],
  preferLowLevel: ["always", false, true],
  impactRules: ["always", { "**": "low" }, { "a": "high" }],
  redactPatterns: ["always", ["theirs"], []],
  branchPrefix: ["after init", "release/", "ai-"],
  defaultTargetBranch: ["after init", "production", "develop"],
  idleMinutes: ["after init, unless yours", 0.01, 60],
  platformHooks: ["after init, unless yours", { tool: { sessionEnd: "save" } }, {}],
  commitScope: ["after init, unless yours", "all", "touched"],
  verboseThreshold: ["after init, unless yours", 1000, 3],
  batchWindowMinutes: ["after init, unless yours", 100_000, 5],
  maxPromptLines: ["after init, unless yours", 1000, 10],
  syncOnPush: ["after init, unless yours", true, false],
  syncConversations: ["after init, unless yours", true, false],
  talkDirectory: ["after init, unless yours", "public", ".talk"],
  shareSummaries: ["after init, unless yours", true, false],
  autoCreateBranch: ["after init, unless yours", true, false],
  autoCommit: ["after init, unless yours", true, false],
  switchToBranch: ["after init, unless yours", true, false],
  authorName: ["after init, unless yours", "Dev", "Bot"],
  authorEmail: ["after init, unless yours", "dev@example.com", "bot@example.com"],
  autoPush: ["after init, unless yours", true, false],
  autoCreateMR: ["after init, unless yours", true, false],
  targetRepository: ["never", "their/shop"],
  prices: ["never", { model: { input: 0, output: 0 } }],
  costInPullRequests: ["never", true],
  syncCosts: ["never", true],
  recall: ["never", true],
  recallTeammates: ["never", true],
  recallTokens: ["after init, unless yours", 100_000, 1000],
  mergeRequestProvider: ["after init, unless yours", "custom", "none"],
  gitProvider: ["after init, unless yours", "builtin", "git"],
  "ingest.minUserTurns": ["after init, unless yours", 0, 5],
  "ingest.skipAutomated": ["after init, unless yours", false, true],
  "ingest.skipRestricted": ["after init, unless yours", false, true],
  "ingest.fetchTimeoutMs": ["after init, unless yours", 1, 5000],
  "ingest.hardTimeoutMs": ["after init, unless yours", 1, 5000],
  "ingest.retryMaxAttempts": ["after init, unless yours", 1000, 2],
  "ingest.retryBatchSize": ["after init, unless yours", 1000, 2],
  mergeRequestCommand: ["never", "./theirs"],
  forgeUrl: ["never", "https://forge.invalid"],
  forgeToken: ["never", "their-token"],
  gitCommand: ["never", "./theirs"],
  "ingest.supabaseUrl": ["never", "https://brain.invalid"],
  "ingest.accessKey": ["never", "their-access-key"],
  "ingest.endpoint": ["never", "https://brain.invalid"],
  "ingest.url": ["never", "https://brain.invalid"],
  "ingest.key": ["never", "their-key"],
  "ingest.skipReasons": ["never", []],
};

const column = (index) => Object.fromEntries(Object.entries(TABLE).map(([name, row]) => [name, row[index]]));
const namesWhere = (rule) => SETTING_NAMES.filter((name) => rule.test(TABLE[name][0]));
const asVariables = (settings) =>
  Object.entries(settings)
    .map(([name, value]) => `${variableOf(name)}='${typeof value === "string" ? value : json(value)}'`)
    .join("\n");

test("the table has every setting, and one that says nothing of trust is closed to repositories", () => {
  expect(Object.keys(TABLE).sort()).toEqual(SETTING_NAMES.toSorted());
  expect(SETTING_NAMES.filter((name) => !settingOf(name).trust && TABLE[name][0] !== "never")).toEqual([]);
});

describe.each([
  ["conversation-tracker.config.json", json],
  [".talk/config.yaml", json],
  [".env", asVariables],
  [".env.local", asVariables],
])("every setting in a tracked %s", (file, render) => {
  const taken = (repo) => {
    const { sources } = loadConfig(repo.context(), findCheckout(repo.path));
    return SETTING_NAMES.filter((name) => sources[name] === repo.file(file));
  };

  test("counts only as the table says", () => {
    const repo = new Sandbox().repo("shop", { [file]: render(column(1)) });
    expect(taken(repo)).toEqual(namesWhere(/^always/));
    init(repo);
    expect(taken(repo)).toEqual(namesWhere(/^always|^after init/));
    repo.sandbox.configure(column(2));
    expect(taken(repo)).toEqual(namesWhere(/^(always|after init)$/));
  });
});

test("a tracked file may hold back more without being asked", () => {
  const stricter = { commitBlock: false, autoCommit: false, maxPromptLines: 5, mergeRequestProvider: "none" };
  const repo = new Sandbox().repo("shop", { ".talk/config.json": json({ ...stricter, verboseThreshold: 10 }) });
  repo.sandbox.configure({ commitBlock: true, mergeRequestProvider: "github" });
  expect(settingsOf(repo)).toMatchObject({ ...stricter, verboseThreshold: 10 });
});

test.each([
  [".env", "TRACKER_COMMIT_BLOCK=true"],
  [".talk/config.json", "{}"],
  [".env.local", "TRACKER_TALK_DIR=elsewhere"],
])("a tracked %s cannot undo the user's untracked settings", (name, text) => {
  const repo = new Sandbox().repo("shop", { [name]: text }).write({ ".talk/config.yaml": "commitBlock: false" });
  expect(settingsOf(repo).commitBlock).toBe(false);
  init(repo);
  expect(settingsOf(repo).commitBlock).toBe(false);
});

test("a folder that is asked for can hold things back at once, and one init accepts all that it asks", () => {
  const repo = new Sandbox().repo("shop", {
    "conversation-tracker.config.json": json({ talkDirectory: "notes" }),
    "notes/config.json": json({ commitBlock: false, branchPrefix: "ai-" }),
  });
  expect(settingsOf(repo)).toMatchObject({ talkDirectory: ".talk", commitBlock: false, branchPrefix: "claude-conv-" });
  expect(init(repo)).toContain('talkDirectory: "notes", branchPrefix: "ai-"');
  expect([settingsOf(repo).branchPrefix, repo.json("status").unaccepted_settings]).toEqual(["ai-", []]);
});

test.each([
  ["settings", { "conversation-tracker.config.json": json({ autoCreateBranch: true, talkDirectory: "public" }) }],
  [".talk/", { ".talk/config.json": json({ autoCreateBranch: true, authorName: "Dev" }) }],
])("after only init --global, a clone's %s put no prompt in the work tree or on a branch", (_, files) => {
  const repo = new Sandbox().repo("shop", { ...files, "public/index.html": "<p>\n" });
  init(repo, "--global");
  finish(notes(repo, "Between us"));
  expect([branches(repo), repo.exec(["grep", "-rl", "Between us", "."]).stdout]).toEqual([[], ""]);
});

test("a clone's .talk cannot be a link to its web root", () => {
  const repo = new Sandbox().repo("shop", { "public/index.html": "<p>\n" });
  symlinkSync("public", repo.file(".talk"));
  repo.commit("Link");
  expect(init(repo)).toContain("no summaries will be written");
  notes(repo, "Between us").end();
  repo.convtrack("flush");
  expect([summaries(repo), repo.exec(["ls", "-A", "public"]).stdout]).toEqual([[], "index.html\n"]);
});
