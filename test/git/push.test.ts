import { afterEach, describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { newSandbox, PROVIDERS } from "./kinds.ts";

const credentials = { username: "dev", password: "a 'quoted' $token" };
const expected = `Basic ${btoa(`${credentials.username}:${credentials.password}`)}`;
const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop(true))));

/** Serves a bare repository on loopback with git's own receive-pack, and notes each Authorization header. */
function serve(sandbox, name, answer) {
  const bare = sandbox.repo(name, null, ["--bare"]);
  const seen = [];
  const fetch = async (request) => {
    const authorization = request.headers.get("authorization");
    if (authorization) seen.push(authorization);
    if (answer) return answer(request);
    if (authorization !== expected) return new Response("", { status: 401, headers: { "www-authenticate": "Basic" } });
    const asks = request.method === "GET";
    const args = ["git", "receive-pack", "--stateless-rpc", ...(asks ? ["--advertise-refs"] : []), "."];
    const output = await bare.spawn(args, { input: await request.bytes() }).stdout.bytes();
    const headers = { "content-type": `application/x-git-receive-pack-${asks ? "advertisement" : "result"}` };
    return new Response(new Blob([asks ? "001f# service=git-receive-pack\n0000" : "", output]), { headers });
  };
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  servers.push(server);
  return { bare, seen, url: `${server.url.origin}/shop.git` };
}

function setUp() {
  const sandbox = newSandbox();
  const repo = sandbox.repo();
  const remote = serve(sandbox, "remote");
  repo.git("remote", "add", "origin", remote.url);
  return { sandbox, repo, remote };
}

describe.each(["git", "no git on PATH"])("%s", (provider) => {
  const open = PROVIDERS[provider];

  test("pushes one ref from a linked worktree, notes it, and stores no token", async () => {
    const { sandbox, repo, remote } = setUp();
    repo.git("config", "push.followTags", "true");
    repo.git("config", "--global", "credential.helper", "store");
    repo.git("tag", "-a", "private", "-m", "Private");
    repo.git("worktree", "add", "-q", "-b", "talk", "../linked");
    const linked = sandbox.folder("linked");
    for (const text of ["one\n", "two\n"]) {
      const id = linked.write({ "a.ts": text }).commit("Work");
      await open(linked).push("origin", "refs/heads/talk", credentials);
      expect(remote.bare.git("show-ref")).toBe(`${id} refs/heads/talk`);
      expect(repo.git("rev-parse", "origin/talk")).toBe(id);
    }
    remote.bare.git("fsck", "--strict");
    expect(sandbox.folder(sandbox.home).has(".git-credentials")).toBe(false);
  });

  test("never forces", async () => {
    const { repo, remote } = setUp();
    const id = repo.write({ "a.ts": "a\n" }).commit("Work");
    await open(repo).push("origin", "refs/heads/main", credentials);
    repo.git("commit", "-q", "--amend", "-m", "Other");
    await expect(open(repo).push("origin", "refs/heads/main", credentials)).rejects.toThrow("rejected");
    expect(remote.bare.git("rev-parse", "main")).toBe(id);
  });

  test("a missing or wrong token fails without a prompt, and is not shown", async () => {
    const { repo } = setUp();
    await expect(open(repo).push("origin", "refs/heads/main")).rejects.toThrow(/Username|password/);
    const wrong = { username: "dev", password: "mistyped" };
    const error = await open(repo)
      .push("origin", "refs/heads/main", wrong)
      .catch((error) => error);
    expect(error.message).toMatch(/Authentication failed|401/);
    expect(error.message).not.toContain("mistyped");
  });

  test("the token goes to the remote's own host only", async () => {
    const { sandbox, repo, remote } = setUp();
    const other = serve(sandbox, "other");
    repo.git("config", `url.${other.url}.pushInsteadOf`, remote.url);
    await expect(open(repo).push("origin", "refs/heads/main", credentials)).rejects.toThrow();
    const moved = serve(sandbox, "moved", () => Response.redirect(`${other.url}/info/refs?service=git-receive-pack`));
    repo.git("remote", "set-url", "origin", moved.url);
    await expect(open(repo).push("origin", "refs/heads/main", credentials)).rejects.toThrow();
    expect(other.seen).toEqual([]);
  });
});

test("a remote on disk needs git, whose pre-push hook runs with our own syncing off", async () => {
  const { repo, remote } = setUp();
  repo.git("remote", "set-url", "origin", remote.bare.path);
  repo.write({ ".git/hooks/pre-push": "#!/bin/sh\necho $TRACKER_SYNC_ON_PUSH >.git/ran\n" });
  chmodSync(repo.file(".git/hooks/pre-push"), 0o755);
  await expect(PROVIDERS["no git on PATH"](repo).push("origin", "refs/heads/main")).rejects.toThrow("over HTTP");
  await PROVIDERS.auto(repo).push("origin", "refs/heads/main");
  expect(remote.bare.git("rev-parse", "main")).toBe(repo.git("rev-parse", "main"));
  expect(repo.read(".git/ran")).toBe("false\n");
});
