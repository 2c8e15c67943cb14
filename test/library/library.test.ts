import { expect, test } from "bun:test";
import { join } from "node:path";
import {
  ChangeAnalyzer,
  ConfigManager,
  ConversationTracker,
  GitProviderFactory,
  MergeRequestProviderFactory,
  TalkFileManager,
} from "convtrack";
import { addOrigin, startForge } from "../forges/servers.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FILES } from "../talk/shop.ts";

const example = join(import.meta.dir, "example.ts");
const within = (folder) => ({ cwd: folder.path, env: folder.sandbox.env });

test("the example ends in a branch and a pull request", async () => {
  const forge = startForge("github");
  const repo = new Sandbox({ env: forge.env }).repo();
  const origin = addOrigin(repo, forge);
  const { stdout, stderr } = await repo.execAsync([process.execPath, example]);
  expect(stderr).toBe("");
  const { id, summary } = JSON.parse(stdout);
  expect(summary).toMatchObject({
    id,
    initialPrompt: "Add new feature",
    filesModified: ["feature.js"],
    summaryPath: repo.file(`.talk/conversations/${id}.md`),
    branch: `ai-conversation-${id}`,
    mergeRequestUrl: `${forge.url}/pull/1`,
    problems: [],
  });
  expect(origin.git("log", "-1", "--format=%an", summary.commit)).toBe("AI Assistant");
  expect(repo.json("show", summary.sessionId).prompt_count).toBe(1);
});

test("with no remote the example still ends, and says what is queued", () => {
  const { summary } = JSON.parse(new Sandbox().repo().exec([process.execPath, example]).stdout);
  expect(summary.problems).toEqual([expect.stringContaining("There is no remote")]);
});

test("the example is well typed for someone who imports the package", () => {
  const root = join(import.meta.dir, "../..");
  const folder = new Sandbox().folder().write({
    "tsconfig.json": JSON.stringify({
      extends: join(root, "tsconfig.json"),
      compilerOptions: { typeRoots: [join(root, "node_modules")] },
      include: [example],
    }),
  });
  const { stdout, status } = folder.exec([process.execPath, "--bun", join(root, "node_modules/.bin/tsc")]);
  expect([stdout, status]).toEqual(["", 0]);
});

test("a provider of one's own gets the request, and the manager finds the summary", async () => {
  const repo = new Sandbox().repo();
  addOrigin(repo);
  const requests = [];
  const provider = { createMergeRequest: async (request) => `request ${requests.push(request)}` };
  const talk = new TalkFileManager("notes", within(repo));
  const git = await GitProviderFactory.create("git", within(repo));
  const tracker = new ConversationTracker(git, provider, talk, undefined, { autoCreateMR: true });
  repo.write({ "a.txt": "a\n" });
  await tracker.trackToolUse({ name: "Write", parameters: { file_path: "a.txt", content: "a\n" } });
  const { id, branch, mergeRequestUrl } = await tracker.endConversation();
  expect([mergeRequestUrl, requests]).toMatchObject(["request 1", [{ sourceBranch: branch, targetBranch: "main" }]]);
  expect(await talk.listConversations()).toEqual([id]);
  expect(await talk.readConversation(id)).toContain("- `a.txt`");
  expect(await talk.readConversation("../../README")).toBeUndefined();
  await expect(tracker.endConversation()).rejects.toThrow("No conversation is open");
});

test("a tracker that is not enabled leaves nothing", async () => {
  const repo = new Sandbox().repo();
  const git = await GitProviderFactory.create(undefined, within(repo));
  const tracker = new ConversationTracker(git, undefined, undefined, undefined, { enabled: false });
  await tracker.startConversation("Quietly");
  expect((await tracker.endConversation()).changes).toEqual([]);
  expect([repo.has(".talk"), repo.has(repo.sandbox.data)]).toEqual([false, false]);
});

test("settings from code outrank the rest, and are checked", () => {
  const repo = new Sandbox({ env: { TRACKER_TALK_DIR: "env", TRACKER_AUTHOR_NAME: "Env" } }).repo();
  const settings = new ConfigManager({ talkDirectory: "code" }, within(repo)).getConfig();
  expect(settings).toMatchObject({ talkDirectory: "code", authorName: "Env", autoCreateMR: false });
  expect(() => new ConfigManager({ autoPushh: true }, within(repo))).toThrow("no setting named autoPushh");
  expect(() => new ConfigManager({ branchPrefix: "a b" }, within(repo))).toThrow("branchPrefix must be");
});

test("autoDetect goes by the remote", async () => {
  const repo = new Sandbox().repo();
  expect((await MergeRequestProviderFactory.autoDetect(within(repo))).type).toBe("none");
  repo.git("remote", "add", "origin", "git@gitlab.com:acme/web/shop.git");
  expect((await MergeRequestProviderFactory.autoDetect(within(repo))).type).toBe("gitlab");
});

test("analyzeChange judges a tool use before or after it is made", async () => {
  const repo = new Sandbox().repo("shop", FILES);
  const analyzer = new ChangeAnalyzer({}, within(repo));
  const edit = {
    name: "Edit",
    parameters: { file_path: "cart.js", old_string: "(items)", new_string: "(items, tax)" },
  };
  const expected = {
    path: "cart.js",
    level: "high",
    breaking: true,
    kinds: ["api", "logic"],
    reasons: ["adds a required parameter to `total`"],
  };
  expect(await analyzer.analyzeChange(edit)).toEqual(expected);
  repo.write({ "cart.js": FILES["cart.js"].replace("(items)", "(items, tax)") });
  expect(await analyzer.analyzeChange(edit)).toEqual(expected);
  expect(await analyzer.analyzeChange({ name: "Edit", filePath: repo.file("cart.js") })).toEqual(expected);
  const write = { name: "Write", parameters: { file_path: "README.md", content: "# New\n" } };
  expect((await analyzer.analyzeChange(write)).level).toBe("low");
  expect((await analyzer.analyzeChange({ name: "Read", filePath: "cart.js" })).reasons).toEqual(["changes no file"]);
});

test.each([[{}], [{ "src/feature.js": "export {};\n" }]])(
  "an edit that only names its file is listed, among %j",
  async (files) => {
    const repo = new Sandbox().repo("shop", { ...FILES, ...files });
    const tracker = new ConversationTracker(await GitProviderFactory.create(undefined, within(repo)));
    await tracker.startConversation("Add new feature");
    await tracker.trackToolUse({
      name: "Edit",
      parameters: { file_path: "src/feature.js" },
      filePath: "src/feature.js",
    });
    const { changes, branch } = await tracker.endConversation();
    expect(changes).toEqual([
      {
        path: "src/feature.js",
        level: "low",
        breaking: false,
        kinds: [],
        reasons: [expect.stringMatching("reported as edited")],
      },
    ]);
    expect(branch).toBeUndefined();
  },
);

test.each([
  [{}, true],
  [{ autoCreateBranch: false }, false],
])("with the settings %j a branch is made: %p, and what it leaves out is listed", async (settings, isMade) => {
  const repo = new Sandbox().repo();
  const config = new ConfigManager(settings, within(repo)).getConfig();
  const git = await GitProviderFactory.create(undefined, within(repo));
  const tracker = new ConversationTracker(git, undefined, undefined, undefined, config);
  await tracker.startConversation("Configure");
  for (const name of ["app.js", ".env"]) {
    repo.write({ [name]: "PORT=80\n" });
    await tracker.trackToolUse({ name: "Write", parameters: { file_path: name } });
  }
  const { branch, leftOut } = await tracker.endConversation();
  expect([config.autoCreateBranch, Boolean(branch)]).toEqual([isMade, isMade]);
  expect(leftOut).toEqual(isMade ? [{ path: ".env", reason: "secret" }] : []);
});
