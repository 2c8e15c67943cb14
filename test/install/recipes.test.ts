/** Runs each recipe's own shell steps as its service would: in a shallow clone, on a detached HEAD, with no store. */
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../build/compile.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { lacksCurl, scriptRelease, serveFolder } from "./release-server.ts";

const textOf = (path) => readFileSync(join(projectRoot, path), "utf8");

/** With the one edit that its first line asks for. */
const recipe = (name, release) =>
  Bun.YAML.parse(textOf(`recipes/${name}`).replace('CONVTRACK_BASE_URL: ""', `CONVTRACK_BASE_URL: "${release}"`));

const urlOf = (repo) => `file://${repo.path}`;
const bash = (job, script, env) => job.execAsync(["bash", "-eo", "pipefail", "-c", script], { env });

function checkOut(repo, commit) {
  const job = new Sandbox().repo("job", null);
  job.git("remote", "add", "origin", urlOf(repo));
  job.git("fetch", "-q", "--depth=1", "origin", commit);
  job.git("checkout", "-q", "--detach", "FETCH_HEAD");
  return job;
}

async function github({ release, upstream, sourceUrl, commit }) {
  const temp = new Sandbox().folder("temp").write({ path: "", summary: "" });
  // Any other expression is empty, as `vars` and `secrets` are for a fork.
  const values = {
    "runner.temp": temp.path,
    "github.repository": urlOf(upstream),
    "github.event.pull_request.head.sha": commit,
    "github.event.pull_request.head.repo.full_name": sourceUrl,
    "github.event.pull_request.head.repo.clone_url": sourceUrl,
  };
  const expand = (text) => text.replace(/\$\{\{ (.+?) }}/g, (_, name) => values[name] ?? "");
  const expandAll = (env = {}) => Object.fromEntries(Object.entries(env).map(([name, text]) => [name, expand(text)]));
  const holds = (condition) => new Set(condition.split(" != ").map((name) => values[name])).size === 2;
  const { steps, env } = recipe("github-actions.yml", release).jobs.review;
  const inputsOf = (action) => expandAll(steps.find(({ uses }) => uses?.includes(action)).with);

  const job = checkOut(upstream, inputsOf("checkout").ref);
  const variables = { CI: "true", GITHUB_ACTIONS: "true", GITHUB_BASE_REF: "develop", RUNNER_TEMP: temp.path };
  const files = { GITHUB_PATH: temp.file("path"), GITHUB_STEP_SUMMARY: temp.file("summary") };
  let [result, log] = [{ status: 0 }, ""];
  for (const step of steps.filter((each) => each.run && (!each.if || holds(each.if)))) {
    const PATH = temp.read("path").replaceAll("\n", ":") + job.sandbox.env.PATH;
    const all = { ...expandAll({ ...env, ...step.env }), ...variables, ...files, PATH };
    result = await bash(job, expand(step.run), all);
    log += result.stdout;
    if (result.status !== 0) break;
  }
  return { result, log, artifacts: job.sandbox.folder(inputsOf("upload-artifact").path) };
}

/** `project` is where the pipeline runs. */
async function gitlab({ release, upstream, sourceUrl, commit }, project, more = {}) {
  const { script, variables, artifacts } = recipe("gitlab-ci.yml", release).convtrack;
  const job = checkOut(project, commit);
  const result = await bash(job, script.join("\n"), {
    ...variables,
    CI: "true",
    GITLAB_CI: "true",
    CI_PROJECT_URL: urlOf(project).replace(/\.git$/, ""),
    CI_MERGE_REQUEST_SOURCE_PROJECT_URL: sourceUrl.replace(/\.git$/, ""),
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "develop",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: upstream.git("merge-base", "develop", commit),
    ...more,
  });
  return { result, log: result.stdout, artifacts: job.sandbox.folder(job.file(artifacts.paths[0])) };
}

describe.skipIf(lacksCurl)("CI recipes", () => {
  let [upstream, fork, server] = [];

  beforeAll(() => {
    const sandbox = new Sandbox();
    server = serveFolder(scriptRelease(sandbox, () => `exec '${binary}' "$@"`));
    [upstream, fork] = ["upstream.git", "fork.git"].map((name) => sandbox.repo(name, null, ["--bare"]));
    const repo = installGitHooks(sandbox.repo("shop", { "README.md": "# Shop\n", "package.json": "{}\n" }));
    repo.git("remote", "add", "origin", fork.path);
    repo.git("push", "-q", "origin", "main:develop");
    repo.write({ "db/migrations/0.sql": "DROP TABLE users;\n" }).commit("Leave the fork behind");
    repo.git("switch", "-qc", "docs");
    const session = new ClaudeSession(repo).prompt("Explain how returns work");
    session.write("RETURNS.md", "Send it back within thirty days.\n").stop();
    repo.commit("Explain returns");
    repo.write({ "README.md": "# The shop\n" }).commit("Reword the title");
    repo.git("switch", "-qc", "dependency");
    repo.write({ "package.json": '{ "peerDependencies": { "left-pad": "1.0.0" } }\n' }).commit("Pad");
    repo.git("switch", "-qc", "develop", "main");
    repo.write({ "db/migrations/1.sql": "DROP TABLE carts;\n" }).commit("Move on");
    repo.git("switch", "-qc", "merged");
    repo.git("merge", "-q", "--no-edit", "docs");
    repo.git("push", "-q", "origin", "docs", "dependency");
    repo.git("push", "-q", upstream.path, "develop", "docs:refs/pull/1/head", "dependency:refs/pull/2/head");
    repo.git("push", "-q", upstream.path, "merged:refs/pull/1/merge");
    expect(repo.flush().convtrack("sync", "origin").status).toBe(0);
  });
  afterAll(() => server.stop(true));

  const request = (branch, changes) => ({
    release: server.url.origin,
    upstream,
    sourceUrl: urlOf(fork),
    commit: fork.git("rev-parse", branch),
    ...changes,
  });

  function expectOnlyDocs({ result, artifacts }) {
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("2 files: 0 high") });
    for (const name of ["pull-request.md", "report.html"]) {
      expect(artifacts.read(name)).toContain("Explain how returns work");
      expect(artifacts.read(name)).not.toMatch(/[01]\.sql/);
    }
  }

  const SERVICES = {
    "GitHub Actions": github,
    "GitLab CI in the target project": (event) => gitlab(event, upstream),
    "GitLab CI in the fork": (event) => gitlab(event, fork),
  };

  describe.each(Object.keys(SERVICES))("%s", (service) => {
    test("passes a fork's low-impact request, whatever its base has gained, with the fork's notes", async () => {
      const job = await SERVICES[service](request("docs"));
      expectOnlyDocs(job);
      expect(job.log).toMatch(/Fetched \d notes? from/);
    });

    test("fails a breaking one, and still keeps the artifacts", async () => {
      const { result, artifacts } = await SERVICES[service](request("dependency"));
      expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("left-pad") });
      expect(artifacts.read("pull-request.md")).toContain("package.json");
      expect(artifacts.read("report.html")).toContain("left-pad");
    });
  });

  describe.each(Object.keys(SERVICES).slice(0, 2))("%s", (service) => {
    test("passes a request from the repository's own branch", async () => {
      const job = await SERVICES[service](request("docs", { sourceUrl: urlOf(upstream) }));
      expectOnlyDocs(job);
      expect(job.log).not.toContain("fork");
    });

    test("passes one from a fork that it cannot read", async () => {
      const job = await SERVICES[service](request("docs", { sourceUrl: `${urlOf(fork)}-private` }));
      expectOnlyDocs(job);
      expect(job.log).toContain("The fork cannot be read");
    });

    test("says what to fill in", async () => {
      const { result } = await SERVICES[service](request("docs", { release: "" }));
      expect(result.stderr).toContain("CONVTRACK_BASE_URL: fill it in");
      expect(result.status).not.toBe(0);
    });
  });

  test("GitLab's merged results leave out what the target has gained", async () => {
    const [commit, target] = ["refs/pull/1/merge", "develop"].map((name) => upstream.git("rev-parse", name));
    const bases = {
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: upstream.git("rev-parse", "develop~"),
    };
    expectOnlyDocs(await gitlab(request("docs", { commit }), upstream, bases));
  });
});

test.each(["recipes/github-actions.yml", ".github/workflows/test.yml"])(
  "%s needs nothing that a fork lacks",
  (path) => {
    expect(textOf(path)).not.toMatch(/\b(vars|secrets)\.\w|: write|pull_request_target/);
    expect(Bun.YAML.parse(textOf(path)).permissions).toEqual({ contents: "read" });
  },
);
