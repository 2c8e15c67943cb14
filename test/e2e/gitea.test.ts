import { afterAll, expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { notes, shop } from "../talk/shop.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { startGitea } from "./gitea.ts";

const gitea = await startGitea();
afterAll(gitea.stop);

const FILES = { "cart.js": "export function total(items) {\n  return items.length;\n}\n" };
const hosted = () => new Sandbox({ env: { ...gitea.env, TRACKER_AUTO_CREATE_MR: "true" } }).repo("shop", FILES);

test("a Claude Code session ends in a branch and a pull request, whose merge closes nothing", async () => {
  const repo = hosted();
  await gitea.host(repo, "claude");
  await gitea.api("POST", "/repos/dev/claude/issues", { title: "Stays open" });
  expect(repo.convtrack("init", "--assistant", "claude").status).toBe(0);
  await driveAssistant("claude", repo, {
    prompt: "Add tax, which fixes #1 [skip ci] <!-- @dev $(id)",
    steps: [
      { edit: "cart.js", old: "export function total(items) {", new: "export function total(items, tax) {" },
      { shell: "echo '# Tax' > TAX.md" },
    ],
  });
  repo.flush();

  const [pull, ...others] = await gitea.api("GET", "/repos/dev/claude/pulls");
  expect([pull.head.ref, pull.base.ref, others]).toEqual([expect.stringMatching(/^claude-conv-/), "main", []]);
  expect(pull.body).toContain("- **cart.js**: adds a required parameter to `total` (prompt 1)");
  expect(repo.git("status", "--porcelain", "cart.js", "TAX.md")).toBe(" M cart.js\n?? TAX.md");
  const path = `/repos/dev/claude/pulls/${pull.number}`;
  const files = (await gitea.api("GET", `${path}/files`)).map((file) => file.filename);
  expect(files).toEqual([expect.stringMatching(/^\.talk\/conversations\//), "TAX.md", "cart.js"]);

  await gitea.api("PATCH", path, { body: `From a reviewer.\n\n${pull.body}` });
  await driveAssistant("claude", repo, {
    prompt: "More notes",
    resume: true,
    steps: [{ write: "MORE.md", content: "m\n" }],
  });
  repo.flush();
  const { body, title } = await gitea.api("GET", path);
  expect(body).toMatch(/^From a reviewer\.[\s\S]*2\. `More notes`/);

  const merge = { Do: "squash", MergeTitleField: title, MergeMessageField: body };
  const isTooSoon = (error) => /405|409/.test(error.message) || Promise.reject(error);
  while (await gitea.api("POST", `${path}/merge`, merge).catch(isTooSoon)) await Bun.sleep(200);
  expect((await gitea.api("GET", "/repos/dev/claude/issues/1")).state).toBe("open");
}, 300_000);

test("the generic adapter does the same with nothing on PATH", async () => {
  const repo = hosted();
  await gitea.host(repo, "generic");
  const env = { PATH: repo.sandbox.folder("empty").path };
  const parameters = { file_path: "cart.js", old_string: "(items)", new_string: "(items, tax)" };
  repo.convtrack("hook", "start", JSON.stringify({ initialMessage: "Add tax" }), { env });
  repo.write({ "cart.js": FILES["cart.js"].replace("(items)", "(items, tax)") });
  repo.convtrack("hook", "action", JSON.stringify({ tool: { name: "Edit", parameters }, result: { ok: true } }), {
    env,
  });
  repo.convtrack("hook", "end", { env });
  repo.flush({ env });

  const pulls = await gitea.api("GET", "/repos/dev/generic/pulls");
  expect(pulls).toMatchObject([{ title: "Claude: Add tax", body: expect.stringContaining("required parameter") }]);
  const { content } = await gitea.api("GET", `/repos/dev/generic/contents/cart.js?ref=${pulls[0].head.ref}`);
  expect(atob(content)).toBe(repo.read("cart.js"));
  expect(repo.json("pr", "--head", pulls[0].head.ref, { env })).toMatchObject({ number: 1, created: false });
}, 300_000);

/** The guest's checkout of a fork of dev's repository, which has since moved on. Git has no credentials. */
async function forked(name, isPrivate) {
  const repo = shop({ env: gitea.guest.env, branches: false });
  await gitea.host(repo, name);
  if (isPrivate) await gitea.api("PUT", `/repos/dev/${name}/collaborators/guest`, { permission: "read" });
  else await gitea.api("PATCH", `/repos/dev/${name}`, { private: false });
  await gitea.guest.api("POST", `/repos/dev/${name}/forks`, {});
  repo.write({ "THEIRS.md": "theirs\n" }).commit("Their change");
  repo.git(
    "-c",
    `http.extraHeader=Authorization: token ${gitea.env.TRACKER_FORGE_TOKEN}`,
    "push",
    "-q",
    "origin",
    "main",
  );
  repo.git("remote", "remove", "origin");
  repo.git("remote", "add", "origin", `${gitea.url}/guest/${name}.git`);
  repo.git("switch", "-qc", "login");
  notes(repo);
  repo.commit("Write the notes");
  return { repo, pulls: (owner = "dev") => gitea.guest.api("GET", `/repos/${owner}/${name}/pulls`) };
}

test("a second user's fork proposes to a public upstream once that is named, and updates its request", async () => {
  const { repo, pulls } = await forked("open", false);
  expect(repo.convtrack("pr")).toMatchObject({ status: 1, stderr: expect.stringContaining("--repo dev/open") });
  expect(await pulls()).toEqual([]);

  repo.git("remote", "add", "upstream", `${gitea.url}/dev/open.git`);
  expect(repo.convtrack("pr", "--draft")).toMatchObject({ status: 0, stdout: `${gitea.url}/dev/open/pulls/1\n` });
  const [pull] = await pulls();
  expect(pull).toMatchObject({ user: { login: "guest" }, head: { repo: { full_name: "guest/open" } }, draft: true });
  expect(pull.body).toContain("`login` → `main` · 1 commit · 1 prompt · 1 file");

  await gitea.api("PATCH", "/repos/dev/open/pulls/1", { body: `From the maintainer.\n\n${pull.body}` });
  notes(repo, "Add more", "MORE.md");
  repo.commit("More");
  expect(repo.json("pr", "--title", "Notes")).toMatchObject({ number: 1, repository: "dev/open", created: false });
  expect(await pulls()).toMatchObject([
    { title: "WIP: Notes", draft: true, body: expect.stringMatching(/^From the maintainer\.[\s\S]*2\. `Add more`/) },
  ]);
  expect(await pulls("guest")).toEqual([]);

  repo.git("config", "remote.pushDefault", "upstream");
  expect(repo.convtrack("pr").stderr).toContain("add your fork as a remote");
}, 300_000);

test("a private parent is found by the forge, and fetched with the token", async () => {
  const { repo, pulls } = await forked("closed", true);
  expect(repo.convtrack("pr")).toMatchObject({ status: 0, stderr: expect.stringContaining("(the fork's parent)") });
  expect(await pulls()).toMatchObject([{ title: "Write the notes", body: expect.stringContaining("1 commit ·") }]);
}, 300_000);
