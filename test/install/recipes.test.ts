/** Runs each recipe's own shell steps as its service would: in a shallow clone, on a detached HEAD, with no store. */
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../build/compile.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { lacksCurl, scriptRelease, serveFolder } from "./release-server.ts";

const recipe = (name) => Bun.YAML.parse(readFileSync(join(projectRoot, "recipes", name), "utf8"));

const SERVICES = {
  async "GitHub Actions"(job, env) {
    const temp = job.sandbox.folder("temp").write({ path: "", summary: "" });
    const variables = { GITHUB_ACTIONS: "true", GITHUB_BASE_REF: "develop", RUNNER_TEMP: temp.path };
    const files = { GITHUB_PATH: temp.file("path"), GITHUB_STEP_SUMMARY: temp.file("summary") };
    const { steps } = recipe("github-actions.yml").jobs.review;
    let result = { status: 0 };
    for (const { run } of steps.filter((step) => step.run)) {
      const PATH = temp.read("path").replaceAll("\n", ":") + job.sandbox.env.PATH;
      const options = { env: { ...env, ...variables, ...files, PATH } };
      if (result.status === 0) result = await job.execAsync(["bash", "-eo", "pipefail", "-c", run], options);
    }
    const kept = steps.find(({ uses }) => uses?.includes("upload-artifact")).with.path;
    return { result, artifacts: job.sandbox.folder(kept.replace(/\$\{\{ runner.temp }}/, temp.path)) };
  },
  async "GitLab CI"(job, env) {
    const { script, artifacts } = recipe("gitlab-ci.yml").convtrack;
    const options = { env: { ...env, GITLAB_CI: "true", CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "develop" } };
    const result = await job.execAsync(["bash", "-eo", "pipefail", "-c", script.join("\n")], options);
    return { result, artifacts: job.sandbox.folder(job.file(artifacts.paths[0])) };
  },
};

describe.skipIf(lacksCurl)("CI recipes", () => {
  let [remote, server] = [];

  beforeAll(() => {
    const sandbox = new Sandbox();
    server = serveFolder(scriptRelease(sandbox, () => `exec '${binary}' "$@"`));
    remote = sandbox.repo("remote", null, ["--bare"]);
    const repo = installGitHooks(sandbox.repo("shop", { "README.md": "# Shop\n", "package.json": "{}\n" }));
    repo.git("remote", "add", "origin", remote.path);
    repo.git("switch", "-qc", "docs");
    const session = new ClaudeSession(repo).prompt("Explain how returns work");
    session.write("RETURNS.md", "Send it back within thirty days.\n").stop();
    repo.commit("Explain returns");
    repo.write({ "README.md": "# The shop\n" }).commit("Reword the title");
    repo.git("switch", "-qc", "dependency");
    repo.write({ "package.json": '{ "dependencies": { "left-pad": "1.0.0" } }\n' }).commit("Pad");
    repo.git("switch", "-qc", "develop", "main");
    repo.write({ "db/migrations/1.sql": "DROP TABLE carts;\n" }).commit("Move on");
    repo.git("push", "-q", "origin", "--all");
    expect(repo.flush().convtrack("sync").status).toBe(0);
  });
  afterAll(() => server.stop(true));

  function runJob(service, branch) {
    const job = new Sandbox().repo("job", null);
    job.git("remote", "add", "origin", `file://${remote.path}`);
    job.git("fetch", "-q", "--depth=1", "origin", remote.git("rev-parse", branch));
    job.git("checkout", "-q", "--detach", "FETCH_HEAD");
    return SERVICES[service](job, { CI: "true", CONVTRACK_BASE_URL: server.url.origin });
  }

  describe.each(Object.keys(SERVICES))("%s", (service) => {
    test("passes a low-impact request, whatever its base has gained since", async () => {
      const { result, artifacts } = await runJob(service, "docs");
      expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("2 files: 0 high") });
      for (const name of ["pull-request.md", "report.html"]) {
        expect(artifacts.read(name)).toContain("Explain how returns work");
        expect(artifacts.read(name)).not.toContain("1.sql");
      }
    });

    test("fails a high-impact one, and still keeps the artifacts", async () => {
      const { result, artifacts } = await runJob(service, "dependency");
      expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("left-pad") });
      expect(artifacts.read("pull-request.md")).toContain("package.json");
      expect(artifacts.read("report.html")).toContain("left-pad");
    });
  });
});
