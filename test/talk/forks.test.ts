import { describe, expect, test } from "bun:test";
import { KINDS, startForge } from "../forges/servers.ts";
import { binary } from "../support/sandbox.ts";
import { notes, shop } from "./shop.ts";

/** A checkout of a fork that is one commit behind its parent, on a branch begun from the parent's tip. */
function forked({ kind = "github", remotes = { origin: 1, upstream: 0 }, parent = {}, fork = {} } = {}) {
  const forge = startForge(kind);
  const sites = [Object.assign(forge.repositories[0], parent), forge.add(fork)];
  const repo = shop({ env: forge.env, branches: false });
  const bares = sites.map(({ id, remote }) => {
    const bare = repo.sandbox.repo(`${id}.git`, null, ["--bare"]);
    repo.git("config", `url.${bare.path}.insteadOf`, remote);
    repo.git("push", "-q", remote, "main");
    return bare;
  });
  for (const [name, at] of Object.entries(remotes)) repo.git("remote", "add", "-f", name, sites[at].remote);
  repo.write({ "THEIRS.md": "theirs\n" }).commit("Their change");
  repo.git("push", "-q", bares[0].path, "main", "main:develop");
  repo.git("switch", "-qc", "login");
  notes(repo);
  repo.commit("Write the notes");
  const pr = (...args) => repo.convtrackAsync("pr", ...args);
  const pushed = () => bares.map((bare) => bare.git("branch", "--list", "login") !== "");
  return { forge, repo, sites, pr, pushed };
}

const UPSTREAM = { from: 2, into: 1, head: "login" };
const IN_FORK = { from: 2, into: 2 };

test.each(KINDS)("%s: a fork's request goes upstream, holds only its own commits, and is updated", async (kind) => {
  const { forge, repo, sites, pr, pushed } = forked({ kind, parent: { branch: "develop" } });
  const refs = repo.git("for-each-ref", "refs/remotes/upstream", "refs/convtrack");
  expect((await pr()).stderr).toContain(
    `Proposing 1 commit and 1 prompt from ${sites[1].name}:login to ${sites[0].name}:develop, which is public (the remote upstream).`,
  );
  notes(repo, "Add more", "MORE.md");
  repo.commit("More");
  expect(JSON.parse((await pr("--json")).stdout)).toMatchObject({ created: false, repository: sites[0].name });
  expect(forge.pulls).toMatchObject([{ ...UPSTREAM, base: "develop", title: "Write the notes" }]);
  expect(forge.pulls[0].body).toContain("2 commits · 2 prompts · 2 files");
  expect(pushed()).toEqual([false, true]);
  expect(repo.git("for-each-ref", "refs/remotes/upstream", "refs/convtrack")).toBe(refs);
});

test.each([
  ["pushDefault", { origin: 0, mine: 1 }, { "remote.pushDefault": "mine" }],
  ["pushRemote", { main: 0, mine: 1 }, { "branch.login.remote": "main", "branch.login.pushRemote": "mine" }],
  ["a branch pushed with -u", { origin: 0, mine: 1 }, { "branch.login.remote": "mine" }],
  [
    "a branch begun on upstream",
    undefined,
    { "branch.login.remote": "upstream", "branch.login.merge": "refs/heads/main" },
  ],
  ["gh's default remote", { origin: 1, acme: 0 }, { "remote.acme.gh-resolved": "base" }],
  ["gh's default repository", { origin: 1 }, { "remote.origin.gh-resolved": "acme/shop" }],
])("the upstream is found from %s", async (_, remotes, config) => {
  const { forge, repo, pr, pushed } = forked({ remotes });
  for (const entry of Object.entries(config)) repo.git("config", ...entry);
  expect((await pr()).status).toBe(0);
  expect(forge.pulls).toMatchObject([{ ...UPSTREAM, body: expect.stringContaining("1 commit ·") }]);
  expect(pushed()).toEqual([false, true]);
});

test.each([
  ["--repo", {}, ["--repo", "origin"]],
  ["--base", {}, ["--base", "origin/main"]],
  ["the setting", {}, [{ env: { TRACKER_TARGET_REPOSITORY: "dev/shop" } }]],
  ["GitLab's own setting", { kind: "gitlab", fork: { keepsRequests: true } }, []],
  ["being a copy and no fork", { fork: { parent: undefined } }, []],
])("a request stays out of the upstream by %s, and so does its update", async (_, options, args) => {
  const { forge, pr } = forked(options);
  await pr(...args);
  expect((await pr()).stderr).toContain("Updated");
  expect(forge.pulls).toMatchObject([IN_FORK]);
});

test("gh's default may be the fork itself", async () => {
  const { forge, repo, pr } = forked();
  repo.git("config", "remote.origin.gh-resolved", "base");
  await pr();
  expect(forge.pulls).toMatchObject([IN_FORK]);
});

test("a maintainer who pushes to the upstream opens the request there", async () => {
  const { forge, repo, sites, pr } = forked();
  sites[0].parent = forge.add({ name: "first/shop", parent: undefined, audience: "public" });
  repo.git("config", "remote.pushDefault", "upstream");
  expect((await pr()).stderr).not.toContain("dev/shop");
  await pr("--repo", "upstream");
  expect(forge.pulls).toMatchObject([{ from: 1, into: 1 }]);
});

test("a private parent needs no remote, and a fork's main can be proposed", async () => {
  const secret = { audience: "private" };
  const { forge, repo, pr } = forked({ remotes: { origin: 1 }, parent: secret, fork: secret });
  repo.git("branch", "-M", "main");
  expect((await pr()).stderr).toContain("which is private (the fork's parent)");
  expect(forge.pulls).toMatchObject([{ into: 1, head: "main", base: "main", title: "Write the notes" }]);
});

describe.each([
  ["a public parent that nothing names", { remotes: { origin: 1 } }],
  ["an upstream that is more public than the fork", { kind: "gitlab", fork: { audience: "private" } }],
])("%s", (_, options) => {
  test("gets nothing until it is named", async () => {
    const { forge, sites, pr, pushed } = forked(options);
    expect(await pr()).toMatchObject({ status: 1, stderr: expect.stringContaining(`--repo ${sites[0].name}`) });
    expect([forge.seen.filter(({ method }) => method !== "GET"), pushed()]).toEqual([[], [false, false]]);
    await pr("--repo", sites[0].name);
    expect((await pr()).stderr).toContain("Updated");
    expect(forge.pulls).toMatchObject([UPSTREAM]);
  });

  test.each([
    ["\n", []],
    ["y\n", [UPSTREAM]],
  ])("is asked about at a terminal: %j", async (typed, pulls) => {
    const { forge, repo } = forked(options);
    const data = (terminal, output) => Buffer.from(output).includes("[y/N]") && terminal.write(typed);
    await Bun.spawn([binary, "pr", "-t", "T"], { cwd: repo.path, env: repo.sandbox.env, terminal: { data } }).exited;
    expect(forge.pulls).toMatchObject(pulls);
  });
});

test("each mistake is named, and nothing is pushed", async () => {
  const { forge, repo, pr, pushed } = forked();
  forge.add({ name: "other/thing", parent: undefined });
  repo.git("remote", "add", "mirror", "../mirror.git");
  const errorOf = async (...args) => (await pr(...args)).stderr;
  expect(await errorOf("--repo", "other/thing")).toContain("dev/shop is not a fork of it");
  expect(await errorOf("--repo", "no/such")).toContain("cannot see such a repository");
  expect(await errorOf("--repo", "orign")).toContain("neither a remote nor an owner/name");
  expect(await errorOf("--repo", "mirror")).toContain("is not on the forge of origin");
  expect(await errorOf("--base", "nope")).toContain("acme/shop has no branch nope");
  expect(pushed()).toEqual([false, false]);
});

test("a dry run compares with the upstream as last fetched, and contacts nobody", async () => {
  const { forge, repo, pr } = forked();
  repo.git("fetch", "-q", "upstream");
  expect(await pr("--dry-run")).toMatchObject({
    stdout: expect.stringContaining("1 commit ·"),
    stderr: expect.stringContaining("Upstream: acme/shop (the remote upstream)\n"),
  });
  expect((await pr("--dry-run", "--repo", "origin")).stdout).toContain("2 commits ·");
  expect((await pr("--dry-run", "--repo", "far/shop")).stderr).toContain("main has not been fetched");
  expect(forge.seen).toEqual([]);
});

describe("an automatic request", () => {
  function automatic(settings) {
    const made = forked();
    const { repo } = made;
    repo.sandbox.configure({ autoCreateMR: true, autoCreateBranch: false, ...settings });
    repo.git("config", "remote.upstream.gh-resolved", "base");
    repo.git("push", "-q", "origin", "login");
    const session = () =>
      notes(repo, "Add more", "MORE.md").prompt("Commit").shell("git add -A && git commit -qm More");
    return { ...made, end: () => session().stop().end().folder.convtrackAsync("flush") };
  }

  test("stays in the fork, whatever remotes, gh and a cloned file say", async () => {
    const { forge, repo, end } = automatic();
    repo.write({ ".talk/config.json": '{"targetRepository":"upstream"}' }).commit("Ask");
    repo.git("push", "-q", "origin", "login");
    await end();
    expect(forge.pulls).toMatchObject([IN_FORK]);
  });

  test("goes upstream by the user's setting", async () => {
    const { forge, end } = automatic({ targetRepository: "upstream" });
    await end();
    expect(forge.pulls).toMatchObject([UPSTREAM]);
  });

  test("updates the one that pr opened upstream", async () => {
    const { forge, pr, end } = automatic();
    await pr();
    await end();
    expect(forge.pulls).toMatchObject([{ ...UPSTREAM, body: expect.stringContaining("Add more") }]);
  });

  test("adds no prompts to one that was opened there by hand", async () => {
    const { forge, end } = automatic();
    forge.pulls.push({ ...UPSTREAM, number: 1, base: "main", body: "My words" });
    expect((await end()).status).toBe(0);
    expect(forge.seen).not.toEqual([]);
    expect(forge.pulls).toMatchObject([{ body: "My words" }]);
  });
});
