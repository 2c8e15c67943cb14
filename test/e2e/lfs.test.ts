/** The real Git LFS, which wants the same files in the hooks folder as convtrack does with older git. */
import { describe, expect, test } from "bun:test";
import { appendFileSync, readdirSync, symlinkSync } from "node:fs";
import { playTurn, snapshot, succeed, withOldGit, writeScript } from "../setup/support.ts";
import { findTool } from "../support/sandbox.ts";
import { branches, finish, notes } from "../talk/shop.ts";

function start(settings = {}) {
  const sandbox = withOldGit().configure(settings);
  symlinkSync(findTool("git-lfs"), sandbox.folder("bin").file("git-lfs"));
  const [remote, repo] = [sandbox.repo("remote", null, ["--bare"]), sandbox.repo()];
  repo.git("remote", "add", "origin", `file://${remote.path}`);
  return { remote, repo };
}

/** `justBefore` comes after the worker's last look at the hooks. */
function expectBothToWork({ remote, repo }, justBefore) {
  const prompt = playTurn(repo);
  justBefore();
  repo.git("lfs", "track", "*.bin");
  repo.write({ "big.bin": prompt }).commit("Add a module");
  expect(repo.message().split(prompt)).toHaveLength(2);
  expect(repo.flush().json("show").prompts[0].commit_hash).toBe(repo.git("rev-parse", "HEAD"));
  repo.git("push", "origin", "main");
  const objects = readdirSync(remote.file("lfs/objects"), { recursive: true });
  expect(objects.join()).toContain(Bun.SHA256.hash(prompt, "hex"));
  succeed(repo.flush(), "doctor");
}

describe.each([[{}], [{ syncOnPush: true }]])("with %j", (settings) => {
  test("git lfs install works after init, and again, and uninstall leaves its hooks", () => {
    const made = start(settings);
    const { repo, remote } = made;
    succeed(repo, "init");
    expectBothToWork(made, () => repo.git("lfs", "install"));
    expectBothToWork(made, () => repo.git("lfs", "install"));
    expect(remote.git("for-each-ref", "refs/notes") !== "").toBe(Boolean(settings.syncOnPush));
    succeed(repo, "uninstall");
    const plain = repo.sandbox.repo("plain");
    plain.git("lfs", "install");
    expect(snapshot({ root: repo.file(".git/hooks") })).toEqual(snapshot({ root: plain.file(".git/hooks") }));
  });

  test("it was there first, and a push still stops when it fails", () => {
    const made = start(settings);
    const { repo } = made;
    repo.git("lfs", "install");
    succeed(repo, "init");
    expectBothToWork(made, () => repo.git("lfs", "install"));
    repo.write({ "big.bin": "lost" }).commit("Lose an object");
    repo.flush().write({ ".git/lfs/objects": null, "big.bin": null });
    expect(repo.exec(["git", "push", "origin", "main"]).status).toBe(1);
  });
});

test("beside tracked hooks it installs, stays installed, and displaces none of them", () => {
  const made = start();
  const { repo } = made;
  writeScript(repo, ".githooks/commit-msg", '#!/bin/sh\n! grep -q WIP "$1"\n');
  repo.commit("Add hooks");
  repo.git("config", "core.hooksPath", ".githooks");
  succeed(repo, "init");
  expectBothToWork(made, () => repo.git("lfs", "install"));
  expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);

  writeScript(repo, ".githooks/pre-push", "#!/bin/sh\nexit 1\n");
  succeed(repo, "init");
  expect(repo.exec(["git", "lfs", "install"]).stderr).toContain("Hook already exists");
});

test("lines that the user adds to a hook of ours are not given up to it", () => {
  const { repo } = start();
  succeed(repo, "init");
  appendFileSync(repo.file(".git/hooks/post-commit"), "echo mine\n");
  playTurn(repo);
  expect(repo.exec(["git", "lfs", "install"]).stderr).toContain("Hook already exists");
  expect(repo.exec(["git", "commit", "--allow-empty", "-qm", "Empty"]).stderr).toBe("mine\n");
});

test.each(["--skip-repo", "--local"])("after install %s, a conversation branch holds pointers", (scope) => {
  const { repo } = start();
  repo.git("lfs", "install", scope);
  repo.git("lfs", "track", "*.bin");
  repo.commit("Track");
  succeed(repo, "init", "--branches");
  finish(notes(repo, "Add data", "big.bin"));
  expect(repo.git("show", `${branches(repo)[0]}:big.bin`)).toContain(Bun.SHA256.hash("# big.bin\n", "hex"));

  repo.git("config", "lfs.extension.x.clean", `tee ${repo.file("ran")}`);
  finish(notes(repo, "Add more data", "more.bin"));
  expect(repo.json("status").left_out_of_branches).toMatchObject([{ path: "more.bin", reason: "filter" }]);
  expect(repo.has("ran")).toBe(false);
});
