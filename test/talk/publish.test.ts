import { expect, test } from "bun:test";
import { addOrigin, startForge, TOKEN } from "../forges/servers.ts";
import { writeScript } from "../setup/support.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { branches, filesOf, LOADED, notes, shop } from "./shop.ts";

function connected(settings = { autoCreateMR: true }, kind = "github") {
  const forge = startForge(kind);
  const repo = shop({ env: forge.env, branches: false });
  repo.sandbox.configure(settings);
  const origin = addOrigin(repo, forge);
  const end = (session) => session.end().folder.convtrackAsync("flush");
  return { forge, repo, origin, end };
}

test("with default settings nothing is pushed or sent, whatever a cloned file asks for", async () => {
  const { forge, repo, origin, end } = connected({});
  repo.write({ ".talk/config.json": '{"autoPush":true,"autoCreateMR":true}' }).commit("Ask");
  await end(notes(repo));
  expect([branches(repo).length, branches(origin), forge.seen]).toEqual([0, [], []]);
});

test("autoPush pushes, and opens nothing", async () => {
  const { forge, repo, origin, end } = connected({ autoPush: true });
  await end(notes(repo));
  expect([branches(origin).length, forge.pulls]).toEqual([1, []]);
  repo.commit("All of it");
  expect(branches(repo.flush())).toEqual(branches(origin));
});

test("a session ends in a merge request, which a reopened session updates", async () => {
  const { forge, repo, origin, end } = connected(undefined, "gitlab");
  const session = new ClaudeSession(repo);
  for (const [index, prompt] of LOADED.entries()) session.prompt(prompt).write("draft.md", `${index}\n`);
  session.prompt("Sign tokens").edit("package.json", "{}", '{ "@auth/jwt": "9" }').stop();
  expect((await end(session)).status).toBe(0);
  const [pull] = forge.pulls;
  expect(pull).toMatchObject({ head: branches(origin)[0], base: "main", title: "Claude: /merge", quickActions: null });
  expect(pull.body).toMatch(/High impact ⚠️\n\n- \*\*package.json\*\*: adds dependency .* \(prompt 8\)/);
  expect(pull.body).not.toMatch(/@\w|#1|\[skip ci/);
  expect(Bun.markdown.html(pull.body).match(/<!--/g)).toHaveLength(2);

  pull.body += "\nLooks fine.";
  await end(session.prompt("And notes").write("NOTES.md", "n\n").stop());
  expect(forge.pulls).toHaveLength(1);
  expect(pull.body).toEndWith("9. `And notes`\n\n<!-- convtrack:end -->\nLooks fine.");
  expect(origin.git("show", `${pull.head}:NOTES.md`)).toBe("n");
});

test("a push that would publish the user's commits is held until they are pushed", async () => {
  const { forge, repo, origin, end } = connected();
  repo.write({ "draft.txt": "mine\n" }).commit("Not ready");
  expect((await end(notes(repo))).status).toBe(0);
  expect(branches(origin)).toEqual([]);
  expect(repo.convtrack("status").stdout).toContain("1 unpushed commit that the session did not make");
  repo.git("push", "-q", "origin", "main");
  await repo.convtrackAsync("flush");
  expect(forge.pulls).toHaveLength(1);
});

test.each(["before", "after"])("a push lacks a file that the user edited %s the session", async (when) => {
  const { repo, origin, end } = connected();
  const mine = () => repo.write({ "README.md": repo.read("README.md").replace("Three.", "Private.") });
  if (when === "before") mine();
  const session = notes(repo).prompt("Translate").edit("README.md", "One.", "Uno.").stop();
  if (when === "after") mine();
  await end(session);
  expect(filesOf(origin, `${branches(origin)[0]}~`)).toEqual(["NOTES.md"]);
});

test("a push that would publish another session's lines is held, until pr", async () => {
  const { forge, repo, origin, end } = connected();
  new ClaudeSession(repo).prompt("Experiment").edit("README.md", "Three.", "Tres.").stop();
  await end(new ClaudeSession(repo).prompt("Translate").edit("README.md", "One.", "Uno.").stop());
  expect(branches(origin)).toEqual([]);
  expect(repo.convtrack("status").stdout).toContain("edits to README.md that are not the session's");
  await repo.convtrackAsync("pr", "--head", branches(repo)[0]);
  await repo.convtrackAsync("flush");
  expect(forge.pulls).toHaveLength(1);
  expect(repo.convtrack("status").stdout).not.toContain("held");
});

test("an assistant's commit that holds a secret is held", async () => {
  const { repo, origin, end } = connected();
  const session = new ClaudeSession(repo).prompt("Configure").write("db.yml", "password: hunter2hunter2X9\n");
  await end(session.shell("git add -A && git commit -qm Configure").stop());
  expect(branches(origin)).toEqual([]);
  expect(repo.convtrack("status").stdout).toContain("a secret in db.yml");
});

test("work that the assistant committed is proposed, and main is never pushed", async () => {
  const { forge, repo, origin, end } = connected();
  await end(notes(repo).prompt("Commit it").shell("git add -A && git commit -qm Notes").stop());
  expect(forge.pulls).toMatchObject([
    { title: "Notes", head: branches(origin)[0], body: expect.stringMatching("Add notes") },
  ]);
  expect(origin.git("log", "--format=%s", "main")).toBe("Start");
});

test("a branch that the assistant pushed is proposed as it is", async () => {
  const { forge, repo, end } = connected();
  await end(
    notes(repo)
      .prompt("Ship")
      .shell("git switch -qc notes && git add -A && git commit -qm N && git push -q origin notes"),
  );
  expect([forge.pulls.map(({ head }) => head), branches(repo)]).toEqual([["notes"], []]);
});

test("an assistant's commit that swept in the user's file is held", async () => {
  const { repo, origin, end } = connected();
  repo.write({ "diary.txt": "mine\n" });
  await end(notes(repo).prompt("Commit it").shell("git add -A && git commit -qm Notes").stop());
  expect(branches(origin)).toEqual([]);
  expect(repo.convtrack("status").stdout).toContain("edits to diary.txt");
});

test("a failed request stays queued, shows in status and goes through later", async () => {
  const { forge, repo, end } = connected({ autoCreateMR: true, mergeRequestProvider: "github" });
  forge.intercept = () => Response.json({ message: "Down for repairs" }, { status: 500 });
  expect((await end(notes(repo))).status).toBe(1);
  expect(repo.convtrack("status").stdout).toContain("answered 500: Down for repairs");
  forge.intercept = undefined;
  expect((await repo.convtrackAsync("flush")).status).toBe(0);
  expect(forge.pulls).toHaveLength(1);
  expect(repo.exec(["grep", "-r", TOKEN, repo.sandbox.data]).status).toBe(1);
});

test("Retry-After holds for flush and for other sessions", async () => {
  const { forge, repo, end } = connected({ autoCreateMR: true, mergeRequestProvider: "github" });
  forge.intercept = () => new Response("", { status: 429, headers: { "retry-after": "3600" } });
  await end(notes(repo));
  await end(notes(repo, "More", "MORE.md"));
  expect(forge.seen).toHaveLength(1);
  expect(repo.convtrack("status").stdout.match(/is limiting requests/g)).toHaveLength(2);
});

test("a branch that moved on the remote is never forced", async () => {
  const { repo, origin, end } = connected({ autoPush: true });
  const session = notes(repo);
  await end(session);
  const [branch] = branches(origin);
  const theirs = origin.git("commit-tree", "-p", branch, "-m", "Review", `${branch}^{tree}`);
  origin.git("branch", "-f", branch, theirs);
  const { stderr } = await end(session.prompt("More").write("MORE.md", "m\n").stop());
  expect([stderr, origin.git("rev-parse", branch)]).toEqual([expect.stringContaining("never forces"), theirs]);
});

test("nothing goes out while the settings cannot be read", async () => {
  const { forge, repo, origin, end } = connected();
  const session = notes(repo);
  repo.write({ "conversation-tracker.config.json": "{ broken" });
  await end(session);
  repo.git("branch", "mine");
  expect((await repo.convtrackAsync("pr", "--head", "mine")).stderr).toContain("settings cannot be read");
  expect([branches(repo), branches(origin), forge.seen]).toEqual([[], [], []]);
  await repo.write({ "conversation-tracker.config.json": null }).convtrackAsync("flush");
  expect(forge.pulls).toHaveLength(1);
});

test("a custom command gets its values as variables", () => {
  const env = {
    TRACKER_AUTO_CREATE_MR: "true",
    TRACKER_MR_PROVIDER: "custom",
    TRACKER_MR_COMMAND: 'printf "%s\\n" "$CONVTRACK_TITLE" "$CONVTRACK_BASE" > ../sent; cat >> ../sent',
  };
  const repo = shop({ env, branches: false });
  const origin = addOrigin(repo);
  notes(repo, "$(touch ran) `touch ran`; touch ran").end();
  expect(repo.flush().read("../sent")).toStartWith("Claude: $(touch ran) `touch ran`; touch ran\nmain\n<!-- convtrack");
  expect([repo.has("ran"), branches(origin).length]).toEqual([false, 1]);
});

test("three variables and a glab login are all that a GitLab merge request needs", async () => {
  const forge = startForge("gitlab");
  const sandbox = new Sandbox({
    env: { TRACKER_MR_PROVIDER: "gitlab", TRACKER_AUTO_CREATE_MR: "true", TRACKER_DEFAULT_TARGET_BRANCH: "main" },
  });
  const login = `"auth status --hostname ${new URL(forge.url).host}"`;
  writeScript(sandbox.folder("bin"), "glab", `#!/bin/sh\n[ "$1" = config ] && echo ${TOKEN} || [ "$*" = ${login} ]\n`);
  sandbox.env.PATH += `:${sandbox.root}/bin`;
  const repo = sandbox.repo();
  addOrigin(repo, forge);
  repo.convtrack("hook", "start", '{"initialMessage":"My task"}');
  repo.write({ "app.ts": "export {};\n" });
  repo.convtrack("hook", "action", JSON.stringify({ tool: { name: "Write", parameters: { file_path: "app.ts" } } }));
  await repo.convtrackAsync("hook", "end");
  expect(forge.pulls).toMatchObject([{ head: branches(repo)[0], base: "main", title: "Claude: My task" }]);
});
