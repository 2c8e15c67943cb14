import { describe, expect, test } from "bun:test";
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findCheckout } from "../../src/git/checkout.ts";
import { initRepository } from "../../src/setup/init.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { hasNewGit, playTurn, snapshot, succeed, withNewGit, withOldGit, writeScript } from "./support.ts";

const HUSKY = join(import.meta.dir, "../../node_modules/husky/bin.js");

/** Commits a turn's work, and checks that its prompt is on the commit once. */
function expectBlock(repo, prompt = playTurn(repo)) {
  repo.commit("Add a module");
  expect(repo.message().split(prompt)).toHaveLength(2);
}

for (const [age, sandboxOf] of [
  ["before 2.54", withOldGit],
  ["from 2.54", withNewGit],
]) {
  describe.skipIf(sandboxOf === withNewGit && !hasNewGit && !process.env.CI)(`git ${age}`, () => {
    test("existing hooks keep their arguments, their input and their veto", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      writeScript(repo, ".git/hooks/commit-msg", '#!/bin/sh -eu\n! grep -q WIP "$1"\nexit $?');
      writeScript(
        repo,
        ".git/hooks/post-rewrite",
        `#!/usr/bin/env bash\n{ echo "$1"; cat; } > ${sandbox.root}/tmp/rewrites\n`,
      );
      const before = snapshot(sandbox);
      succeed(repo, "init");
      const prompt = playTurn(repo);
      repo.git("add", "-A");
      expect(repo.exec(["git", "commit", "-m", "WIP"]).status).toBe(1);
      expectBlock(repo, prompt);
      const old = repo.git("rev-parse", "HEAD");
      repo.git("commit", "--amend", "-m", "Reworded");
      expect(sandbox.folder("tmp").read("rewrites")).toBe(`amend\n${old} ${repo.git("rev-parse", "HEAD")}\n`);

      repo.flush().git("reset", "--hard", "HEAD~");
      succeed(repo, "uninstall", "--purge");
      expect(snapshot(sandbox)).toEqual(before);
    });

    test("a submodule gets hooks when a session works in it, and a mere nested repository does not", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      const env = { PATH: `${sandbox.env.PATH}:/usr/bin:/bin` };
      repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", sandbox.repo("lib").path, "lib", { env });
      const [submodule, nested] = [sandbox.folder("shop/lib"), sandbox.repo("shop/nested")];
      const before = snapshot(sandbox);
      succeed(repo, "init");
      const session = new ClaudeSession(repo).prompt("Change both");
      session.write("lib/one.js", "export {};\n").write("nested/two.js", "export {};\n").stop();
      repo.flush();
      expectBlock(submodule, "Change both");
      nested.commit("Bare");
      expect(nested.message()).toBe("Bare");

      for (const each of [submodule, nested]) each.flush().git("reset", "--hard", "HEAD~");
      succeed(repo, "uninstall", "--purge");
      const isKept = ([name]) => !/modules\/lib\/(objects|logs|refs|index|[A-Z_]+$)/.test(name);
      const kept = (files) => Object.fromEntries(Object.entries(files).filter(isKept));
      expect(kept(snapshot(sandbox))).toEqual(kept(before));
    });

    test("a linked, a disabled and a non-shell hook behave as before", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      writeScript(repo, "scripts/dispatch", `#!/bin/sh\nbasename "$0" >> ${sandbox.root}/tmp/ran\n`);
      repo.commit("Add a script");
      symlinkSync("../../scripts/dispatch", repo.file(".git/hooks/post-commit"));
      repo.write({ ".git/hooks/commit-msg": "#!/bin/sh\nexit 1\n", ".git/hooks/limit.js": "module.exports = 'WIP';" });
      const check =
        'process.exit(Number(require("fs").readFileSync(process.argv[2], "utf8").includes(require("./limit.js"))))';
      writeScript(repo, ".git/hooks/prepare-commit-msg", `#!${process.execPath} --no-install\n${check}\n`);
      const before = snapshot({ root: repo.file(".git/hooks") });
      succeed(repo, "init");
      succeed(repo, "init");
      expectBlock(repo);
      expect(sandbox.folder("tmp").read("ran")).toBe("post-commit\n");
      expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);
      expect(repo.git("status", "--porcelain")).toBe("");

      succeed(repo.flush(), "uninstall");
      expect(snapshot({ root: repo.file(".git/hooks") })).toEqual(before);
      expect(repo.has(".git/hooks.convtrack")).toBe(false);
    });

    test("husky keeps running, and reinstalling it just before a commit loses nothing", () => {
      const repo = sandboxOf().repo("shop", { ".husky/commit-msg": '! grep -q WIP "$1"\n' });
      const husky = () => expect(repo.exec([process.execPath, HUSKY]).status).toBe(0);
      husky();
      succeed(repo, "init");
      expect(repo.git("status", "--porcelain")).toBe("");
      expect(repo.git("config", "core.hooksPath")).toBe(".husky/_");
      const prompt = playTurn(repo);
      repo.git("add", "-A");
      husky();
      repo.git("commit", "-m", "Add a module");
      expect(repo.message()).toContain(prompt);
      expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);
    });

    test("husky may come after init", () => {
      const repo = sandboxOf().repo();
      succeed(repo, "init");
      repo.exec([process.execPath, HUSKY]);
      expectBlock(repo);
    });

    test("tracked hooks are not changed, and keep running even after the repository has moved", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      writeScript(repo, ".githooks/prepare-commit-msg", '#!/bin/sh\n! grep -q WIP "$1"\n');
      writeScript(repo, ".githooks/pre-commit", "#!/bin/sh\n[ ! -e veto ]\n");
      repo.commit("Add hooks");
      repo.git("config", "core.hooksPath", ".githooks");
      const config = repo.read(".git/config");
      succeed(repo, "init");
      expect(repo.git("status", "--porcelain")).toBe("");
      expectBlock(repo);
      const commit = (folder, message) => folder.exec(["git", "commit", "--allow-empty", "-m", message]).status;
      expect(commit(repo, "WIP")).toBe(1);
      expect(commit(repo.write({ veto: "" }), "Fine")).toBe(1);

      renameSync(repo.flush().path, `${repo.path}-moved`);
      expect(commit(sandbox.folder("shop-moved"), "Fine")).toBe(1);
      renameSync(`${repo.path}-moved`, repo.path);
      succeed(repo, "uninstall");
      expect(repo.read(".git/config")).toBe(config);
      expect(repo.has(".git/convtrack-hooks")).toBe(false);
    });

    test("a hooks folder that all repositories share is left alone", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      const shared = sandbox.folder("home/hooks");
      writeScript(shared, "commit-msg", '#!/bin/sh\n! grep -q WIP "$1"\n');
      repo.git("config", "--global", "core.hooksPath", "~/hooks");
      const before = snapshot({ root: shared.path });
      succeed(repo, "init");
      expectBlock(repo);
      expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);
      expect(snapshot({ root: shared.path })).toEqual(before);
    });

    test("init covers the work trees that exist and those that are added later", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      repo.git("worktree", "add", "../early");
      succeed(repo, "init");
      repo.git("worktree", "add", "../late");
      const trees = [sandbox.folder("early"), sandbox.folder("late")];
      for (const tree of trees) {
        expect(tree.read(".claude/settings.local.json")).toBe(repo.read(".claude/settings.local.json"));
        expect(tree.git("status", "--porcelain")).toBe("");
        expectBlock(tree);
      }
      succeed(trees[1].flush(), "uninstall");
      expect([repo, ...trees].filter((tree) => tree.has(".claude"))).toEqual([]);
    });

    test("init --global reaches every repository without core.hooksPath, and uninstall leaves each as it was", () => {
      const sandbox = sandboxOf();
      const repos = [sandbox.repo("shop"), sandbox.repo("blog")];
      writeScript(repos[1], ".git/hooks/post-commit", "#!/bin/sh\necho ran\n");
      const before = snapshot(sandbox);
      const outside = sandbox.folder(sandbox.home);
      succeed(outside, "init", "--global");
      for (const repo of repos) {
        expectBlock(repo);
        expect(repo.exec(["git", "config", "core.hooksPath"]).stdout).toBe("");
        repo.flush().git("reset", "--hard", "HEAD~");
      }
      succeed(outside, "uninstall", "--global");
      expect(snapshot(sandbox)).toEqual(before);
    });

    test("without init, a session puts no hooks in a repository", () => {
      const sandbox = sandboxOf();
      const repo = sandbox.repo();
      const before = snapshot({ root: repo.file(".git/hooks") });
      playTurn(repo);
      expect(snapshot({ root: repo.file(".git/hooks") })).toEqual(before);
      expect(repo.read(".git/config")).not.toContain("convtrack");
    });

    test("with syncOnPush, a push takes the notes along", () => {
      const sandbox = sandboxOf().configure({ syncOnPush: true });
      const remote = sandbox.repo("remote", null, ["--bare"]);
      const repo = sandbox.repo();
      repo.git("remote", "add", "origin", remote.path);
      succeed(repo, "init");
      expectBlock(repo);
      repo.flush().git("push", "origin", "main");
      repo.flush();
      expect(remote.git("for-each-ref", "--format=%(refname)", "refs/notes")).toBe("refs/notes/convtrack");
    });
  });
}

test.skipIf(!hasNewGit && !process.env.CI)("with an old and a new git installed, each runs our hooks, and once", () => {
  const sandbox = withNewGit({ besideSystemGit: true });
  const repo = sandbox.repo();
  const calls = sandbox.folder("tmp").file("calls");
  writeScript(sandbox.folder("bin"), "counting", `#!/bin/sh\necho "$2" >> ${calls}\n`);
  initRepository({ ...repo.context(), self: [`${sandbox.root}/bin/counting`] }, findCheckout(repo.path), {
    names: ["claude"],
    branches: false,
    dryRun: false,
  });
  for (const git of ["git", Bun.which("git")]) {
    repo.write({ [calls]: "" }).exec([git, "commit", "--allow-empty", "-m", "Nothing"]);
    expect(repo.read(calls)).toBe("prepare-commit-msg\npost-commit\n");
  }
});

test("a hooks path that an assistant sets for its own commands is not taken for the user's", () => {
  const repo = withOldGit().repo();
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: "/dev/null" };
  succeed(repo, "init", { env });
  expect(repo.exec(["git", "config", "core.hooksPath"]).stdout).toBe("");
  expectBlock(repo);
});
