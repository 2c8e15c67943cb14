import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { characters } from "../../src/forges/forge.ts";
import { renderDescription } from "../../src/talk/description.ts";
import { addOrigin, startForge, TOKEN } from "../forges/servers.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary } from "../support/sandbox.ts";
import { LOADED, notes, shop } from "./shop.ts";

const promptsIn = (body) => [...body.matchAll(/^\d+\. `(.*)`$/gm)].map(([, text]) => text);

function feature(kind = "github") {
  const forge = startForge(kind);
  const repo = shop({ env: forge.env });
  const origin = addOrigin(repo, forge);
  repo.git("switch", "-qc", "login");
  notes(repo);
  repo.commit("Write the notes");
  return { forge, repo, origin };
}

test("the body has every prompt once: after an amend and a rebase, from elsewhere, and in a fresh clone", () => {
  const { forge, repo } = feature();
  const long = `Remove total ${"and so on ".repeat(20)}for good`;
  const session = new ClaudeSession(repo).prompt(long).edit("cart.js", "export function", "function").stop();
  repo.commit("Hide total");
  session.prompt("Translate").edit("README.md", "One.", "Uno.").stop();
  repo.git("commit", "-qa", "--amend", "--no-edit");
  new ClaudeSession(repo.sandbox.repo("other")).prompt("From afar").write(repo.file("FAR.md"), "far\n").stop();
  repo.commit("Far");
  repo.git("rebase", "-qf", "origin/main", { env: { GIT_COMMITTER_NAME: "Other" } });
  new ClaudeSession(repo).prompt("Unrelated chat").stop();

  const { stdout, stderr } = repo.convtrack("pr", "--dry-run");
  expect(stderr).toStartWith("Title: Write the notes");
  expect(stdout).toContain("`login` → `main` · 3 commits · 4 prompts · 4 files (1 high, 0 mid, 3 low)");
  expect(stdout).toContain("### High impact ⚠️\n\n- **cart.js**: removes export `total` (prompt 2) — **breaking**\n");
  expect(promptsIn(stdout)).toEqual(["Add notes", long, "Translate", "From afar"]);
  expect(stdout.match(/^### Session/gm)).toHaveLength(3);
  expect(forge.seen).toEqual([]);

  repo.git("clone", "-q", ".", "../clone");
  const env = { CONVTRACK_HOME: repo.file("../empty") };
  const { body } = repo.sandbox.folder("clone").json("pr", "--dry-run", { env });
  expect(promptsIn(body)).toEqual(["Add notes", `${long.slice(0, 87)}...`, "Translate", "From afar"]);
});

test("sessions whose ids begin alike have each prompt listed once", () => {
  const { repo } = feature();
  for (const name of ["one", "two"])
    new ClaudeSession(repo, { id: `01a2d545-${name}` }).prompt(`Add ${name}`).write(`${name}.md`, `${name}\n`).stop();
  repo.commit("Both");
  expect(promptsIn(repo.json("pr", "--dry-run").body)).toEqual(["Add notes", "Add one", "Add two"]);
});

test("orders to trackers and taggers are live in neither title nor body, but the author's opening tag is", () => {
  const { repo } = feature();
  const orders = "SHOP-12 #close #major +semver: major [release] Release-As: 2.0.0 BREAKING CHANGE";
  notes(repo, orders, "B.md");
  repo.git("add", "-A");
  repo.git("commit", "--amend", "-m", `[WIP] ${orders}`);
  const { title, body } = repo.json("pr", "--dry-run");
  expect(title).toStartWith("[WIP] SHOP-12");
  for (const text of [title, body]) {
    expect(text).not.toMatch(/#\w|\+semver|\[release|Release-As:|BREAKING CHANGE/);
    expect(text.replaceAll("\u200b", "")).toContain(orders);
  }
});

test("prompts kept out of a commit stay out of the request", () => {
  const { repo } = feature();
  notes(repo, "Between us", "B.md");
  repo.commit("Bare", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  expect(promptsIn(repo.json("pr", "--dry-run").body)).toEqual(["Add notes"]);
});

test("pr pushes and opens a request, then follows it to its new base", async () => {
  const { forge, repo, origin } = feature("gitea");
  repo.git("push", "-q", "origin", "main:develop");
  const first = await repo.convtrackAsync("pr", "--draft", "--base", "origin/develop");
  expect(first).toMatchObject({ status: 0, stdout: `${forge.url}/pull/1\n` });
  expect(origin.git("rev-parse", "login")).toBe(repo.git("rev-parse", "HEAD"));
  expect(forge.pulls).toMatchObject([{ title: "WIP: Write the notes", base: "develop" }]);
  const second = await repo.convtrackAsync("pr", "--json", "--title", "Notes");
  expect(JSON.parse(second.stdout)).toMatchObject({ number: 1, base: "develop", created: false });
  expect(forge.pulls).toMatchObject([{ title: "WIP: Notes" }]);
});

test.each([
  ["\n", "Write the notes"],
  ["My own\n", "My own"],
])("at a terminal it asks for the title: %j", async (typed, title) => {
  const { forge, repo } = feature();
  const data = (terminal, output) => Buffer.from(output).includes("Title [Write the notes]") && terminal.write(typed);
  await Bun.spawn([binary, "pr"], { cwd: repo.path, env: repo.sandbox.env, terminal: { data } }).exited;
  expect(forge.pulls).toMatchObject([{ title }]);
});

test("each mistake is named, and nothing is pushed", async () => {
  const { repo, origin } = feature();
  const errorOf = async (...args) => (await repo.convtrackAsync("pr", ...args)).stderr;
  expect(await errorOf("--base", "nope", "--dry-run")).toContain("no branch nope");
  expect(await errorOf("--head", "main")).toContain("main is the branch that pull requests go into");
  expect(await errorOf("--title", "x".repeat(300))).toContain("at most 245 characters");
  expect(await errorOf({ env: { TRACKER_FORGE_TOKEN: "" } })).toContain("There is no token for http://127.0.0.1");
  expect(await errorOf({ env: { TRACKER_MR_PROVIDER: "none" } })).toContain("is none");
  repo.git("switch", "-q", "--detach");
  expect(await errorOf()).toContain("HEAD is on no branch");
  expect(origin.git("branch", "--list", "login")).toBe("");
});

test("of several remotes, the request goes where git would push", async () => {
  const { forge, repo } = feature();
  repo.git("remote", "rename", "origin", "mine");
  repo.git("remote", "add", "origin", "../missing.git");
  repo.git("config", "remote.pushDefault", "mine");
  await repo.convtrackAsync("pr");
  expect(forge.pulls).toHaveLength(1);
});

test("a repository with only master needs no setting", () => {
  const repo = shop();
  repo.git("branch", "-m", "master");
  repo.git("switch", "-qc", "work");
  expect(repo.json("pr", "--dry-run").base).toBe("master");
});

const trailOf = (texts, changes) => ({
  head: "h",
  base: "b",
  commits: [],
  changes,
  unlisted: 0,
  sessions: [{ id: "s", startedAt: 0, prompts: texts.map((text) => ({ text, paths: [] })) }],
});

test("within a small limit, the risky changes and the first prompts stay", () => {
  const changes = Array.from({ length: 1000 }, (_, at) => ({
    path: `f${at}`,
    level: at < 20 ? "high" : "low",
    reasons: ["r"],
  }));
  const body = renderDescription(trailOf(Array(500).fill("word ".repeat(100)), changes), characters(4000));
  expect(body.length).toBeWithin(3800, 4001);
  expect(body).toContain("- **f19**: r\n");
  expect(body).toContain("980 more files, left out");
  expect(body).toContain(`${500 - promptsIn(body).length} more prompts, left out`);
});

test("no prompt, path or reason becomes markup", () => {
  const pieces = [...LOADED, "`", "```", "\n", "\r", "\\", "*", "_", " ", "<b>", "![a](b)", "[a]: b", "> ", "a"];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
  const property = fc.property(text, text, text, (prompt, path, reason) => {
    const body = renderDescription(trailOf([prompt], [{ path, level: "high", reasons: [`adds ${reason}`, reason] }]));
    const tags = new Set(Bun.markdown.html(body).match(/(?<=<)[!\w]+/g));
    expect([...tags.difference(new Set(["h2", "h3", "p", "ul", "ol", "li", "code", "strong"]))]).toEqual([]);
    expect(body).not.toMatch(/^\/|^<!--|(?<!\w)@all|#1|\[skip ci/m);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("with no token set, the one that git has saved for the remote is used, and nobody is asked for one", async () => {
  const { forge, repo } = feature("gitea");
  const asked = repo.file("../asked");
  repo.write({ "../askpass": `#!/bin/sh\ntouch ${asked}\n` }).exec(["chmod", "+x", "../askpass"]);
  const env = { TRACKER_FORGE_URL: undefined, TRACKER_FORGE_TOKEN: undefined, GIT_ASKPASS: repo.file("../askpass") };
  const save = (url) =>
    repo.write({ [`${repo.sandbox.home}/.git-credentials`]: `${url.replace("//", `//dev:${TOKEN}@`)}\n` });
  repo.git("config", "credential.helper", "store");

  save("http://127.0.0.1:1");
  expect((await repo.convtrackAsync("pr", { env })).stderr).toContain("There is no token");
  expect([repo.has(asked), forge.seen.some((request) => request.authorization)]).toEqual([false, false]);
  save(forge.url);
  expect((await repo.convtrackAsync("pr", { env })).stdout).toBe(`${forge.url}/pull/1\n`);
});
