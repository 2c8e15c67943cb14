import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";

const FILES = {
  "README.md": "# Shop\n",
  "src/auth.ts": "export function login(user) {}\n",
  "old.ts": "export const a = 1;\n",
};
const levels = ({ changes }) => Object.fromEntries(changes.map(({ path, level }) => [path, level]));

test("rates the work tree, untracked files included, highest first", () => {
  const repo = new Sandbox()
    .repo("shop", FILES)
    .write({ "README.md": "# Store\n", "src/auth.ts": "", "a\x1b[31m.md": "a" });
  expect(repo.json("classify").changes[0]).toEqual({
    path: "src/auth.ts",
    level: "high",
    breaking: true,
    kinds: ["api", "logic"],
    reasons: ["removes export `login`"],
  });
  const { status, stdout } = repo.convtrack("classify");
  expect(status).toBe(0);
  expect(stdout).toStartWith("high  src/auth.ts  breaking\n        removes export `login`\nlow   README.md\n");
  expect(stdout).toEndWith("3 files: 1 high, 0 mid, 2 low; 1 breaking\n");
  expect(stdout).not.toContain("\x1b");
});

test("--staged, a range and --fail-on", () => {
  const repo = new Sandbox().repo("shop", FILES).write({ "README.md": "# Store\n", "src/auth.ts": "" });
  repo.git("add", "README.md");
  expect(levels(repo.json("classify", "--staged"))).toEqual({ "README.md": "low" });
  expect(repo.convtrack("classify", "--staged", "--fail-on", "mid").status).toBe(0);
  expect(repo.convtrack("classify", "--staged", "--fail-on", "low").status).toBe(1);
  expect(repo.convtrack("classify", "--fail-on", "high")).toMatchObject({
    status: 1,
    stderr: "1 change has high impact.\n",
  });
  repo.git("mv", "old.ts", "new.ts");
  repo.commit("Change");
  expect(levels(repo.json("classify", "HEAD~1..HEAD"))).toEqual({
    "README.md": "low",
    "src/auth.ts": "high",
    "new.ts": "high",
  });
  expect(repo.json("classify")).toEqual({ changes: [] });
  expect(repo.convtrack("classify", "nowhere..HEAD").status).toBe(1);
  for (const args of [["--fail-on", "severe"], ["--staged", "HEAD"], [""]])
    expect(repo.convtrack("classify", ...args).status).toBe(2);
});

test("it needs no git on PATH", () => {
  const repo = new Sandbox().repo("shop", FILES).write({ "src/auth.ts": "" });
  expect(levels(repo.json("classify", { env: { PATH: "" } }))).toEqual({ "src/auth.ts": "high" });
});

test("a repository's own path rules apply", () => {
  const repo = new Sandbox().repo("shop", { ...FILES, ".talk/config.json": '{"impactRules": {"*.md": "high"}}' });
  expect(levels(repo.write({ "README.md": "" }).json("classify"))).toEqual({ "README.md": "high" });
});

/** main has moved on, with a breaking change of its own, since `topic` left it. */
function pullRequest() {
  const sandbox = new Sandbox();
  const origin = sandbox.repo("origin", FILES);
  const fork = origin.git("rev-parse", "HEAD");
  origin.git("checkout", "-qb", "topic");
  origin.write({ "src/auth.ts": "" }).commit("Break");
  const head = origin.write({ "README.md": "# Store\n" }).commit("Rename");
  origin.git("checkout", "-q", "main");
  const base = origin.write({ "old.ts": "" }).commit("Elsewhere");
  origin.git("checkout", "-qb", "trial");
  origin.git("merge", "-q", "--no-edit", "topic");
  const event = sandbox
    .folder("runner")
    .write({ "event.json": JSON.stringify({ pull_request: { base: { sha: base }, head: { sha: head } } }) });
  const environments = {
    github: { GITHUB_ACTIONS: "true", GITHUB_BASE_REF: "main", GITHUB_EVENT_PATH: event.file("event.json") },
    gitlab: { GITLAB_CI: "true", CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main", CI_MERGE_REQUEST_DIFF_BASE_SHA: fork },
    azure: {
      TF_BUILD: "True",
      SYSTEM_PULLREQUEST_TARGETBRANCH: "refs/heads/main",
      SYSTEM_PULLREQUEST_SOURCECOMMITID: head,
    },
  };
  const clone = (name, ...flags) => {
    const folder = sandbox.folder(name);
    folder.git("clone", "-q", ...flags, `file://${origin.path}`, ".");
    folder.git("checkout", "-q", "--detach");
    return folder;
  };
  return { origin, environments, clone };
}

const TOPIC = { "src/auth.ts": "high", "README.md": "low" };

test("in CI the default is the pull request, and a missing base is an error", () => {
  const { environments, clone } = pullRequest();
  const [full, shallow] = [clone("full", "-b", "topic"), clone("shallow", "-b", "topic", "--depth", "1")];
  for (const env of Object.values(environments)) {
    expect(levels(full.json("classify", { env }))).toEqual(TOPIC);
    expect(shallow.convtrack("classify", "--fail-on", "high", { env })).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/The base \(main\).*\n.*depth: 0/i),
    });
  }
});

test("a trial merge with its two parents is enough", () => {
  const { environments, clone } = pullRequest();
  expect(levels(clone("merge", "-b", "trial", "--depth", "2").json("classify", { env: environments.github }))).toEqual(
    TOPIC,
  );
});

test("a job run again after the merge still sees the pull request", () => {
  const { origin, environments, clone } = pullRequest();
  origin.git("branch", "-f", "main", "trial");
  expect(levels(clone("late", "-b", "topic").json("classify", { env: environments.github }))).toEqual(TOPIC);
});

test("a gate in a job that is no pull request asks for a range", () => {
  const repo = new Sandbox().repo();
  for (const env of [{ GITHUB_ACTIONS: "true" }, { CI: "true" }]) {
    expect(repo.convtrack("classify", "--fail-on", "high", { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Give a range"),
    });
  }
});

test("--fail-on breaking reads the entry points from the side that it rates", () => {
  const repo = new Sandbox().repo("shop", {
    ...FILES,
    "package.json": '\ufeff{"name": "shop", "main": "dist/index.js"}\r\n',
    "src/index.ts": 'export * from "./auth";\r\nexport * from "../../outside";\r\n',
    "src/inner.ts": "export function help() {}\n",
  });
  const gate = (...args) => repo.convtrack("classify", "--fail-on", "breaking", ...args);
  for (const [path, status] of Object.entries({ "src/inner.ts": 0, "src/auth.ts": 1 })) {
    repo.write({ [path]: "" }).git("add", "-A");
    expect([gate().status, gate("--staged").status]).toEqual([status, status]);
    repo.commit("Remove");
  }
  repo.write({ "src/index.ts": 'export * from "./inner";' });
  expect(gate("HEAD~1").status).toBe(0);
  expect(gate("HEAD")).toMatchObject({ status: 1, stderr: "1 change is breaking.\n" });
  expect(gate("HEAD", { env: { PATH: "" } })).toMatchObject({ status: 1, stderr: "1 change is breaking.\n" });
});
