import { describe, expect, test } from "bun:test";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { findCheckout } from "../../src/git/checkout.ts";
import { openGit } from "../../src/git/open.ts";
import { author, newSandbox, PROVIDERS } from "./kinds.ts";

const byPath = (entries) => Object.fromEntries(entries.map(({ path, state }) => [path, state]));
const filesOf = (repo, commit) => repo.git("ls-tree", "-rz", "--name-only", commit).split("\0").slice(0, -1);
const commit = (git, paths, more) => git.commit({ parent: "HEAD", paths, message: "Work", author, ...more });

function script(repo, name, body) {
  repo.write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(repo.file(name), 0o755);
  return repo.file(name);
}

describe.each(["git", "no git on PATH"])("%s", (provider) => {
  const open = PROVIDERS[provider];

  test("no revision is read as an option", async () => {
    const repo = newSandbox().repo();
    const git = open(repo);
    for (const name of ["--output=written", "--all", "-1", "^HEAD", "HEAD\n--all"]) {
      expect(await git.resolve(name)).toBeUndefined();
      expect([await git.config(name), await git.remoteUrl(name)]).toEqual([undefined, undefined]);
      await expect(git.log(name)).rejects.toThrow();
      await expect(git.log("HEAD", { exclude: [name] })).rejects.toThrow();
      await expect(git.diff(name, "HEAD")).rejects.toThrow();
      await expect(git.diff("HEAD", name)).rejects.toThrow();
      await expect(git.mergeBase(name, "HEAD")).rejects.toThrow();
      await expect(git.push(name, "refs/heads/main")).rejects.toThrow();
    }
    const head = repo.git("rev-parse", "HEAD");
    for (const ref of ["HEAD", "-d", "refs/../config", "refs/heads/a.lock"])
      await expect(git.updateRef(ref, head, undefined)).rejects.toThrow("not a valid name");
    expect(repo.git("status", "-s")).toBe("");
  });

  test("no path is read as a pattern", async () => {
    const odd = ["*.ts", ":(top)a.ts", ":!a.ts", "--all", "[a].ts", "two\nlines", "tab\t.ts", 'say "hi"', "end\r"];
    const repo = newSandbox().repo("shop", { "a.ts": "a\n", "kept.log": "kept\n" });
    repo.write({ ".gitignore": "*.log\n", "a.ts": "changed\n", "*.log": "star\n", ":(top)b.log": "colon\n" });
    repo.write(Object.fromEntries(odd.map((path) => [path, path])));
    const git = open(repo);
    expect([...(await git.ignored(["*.log", ":(top)b.log", "kept.log", ...odd]))]).toEqual(["*.log", ":(top)b.log"]);
    expect(Object.keys(byPath(await git.status())).sort()).toEqual([".gitignore", "a.ts", ...odd].sort());
    const id = await commit(git, odd);
    expect((await git.diff("HEAD", id)).map(({ path }) => path)).toEqual(odd.toSorted());
    const contents = await git.read(odd.map((path) => ({ commit: id, path })));
    expect(contents.map((bytes) => Buffer.from(bytes).toString())).toEqual(odd);
  });

  test("a commit takes nothing from outside the checkout", async () => {
    const sandbox = newSandbox();
    const repo = sandbox.repo();
    symlinkSync(sandbox.folder("private").write({ key: "private\n" }).path, repo.file("door"));
    const git = open(repo);
    expect(await commit(git, ["door/key"])).toBeUndefined();
    for (const path of ["../private/key", ".git/config", "/etc/hostname"]) {
      await expect(commit(git, [path])).rejects.toThrow("not a path inside");
      await expect(commit(git, [], { files: { [path]: "" } })).rejects.toThrow("not a path inside");
    }
  });

  test("files and folders trade places", async () => {
    const repo = newSandbox().repo("shop", { "a/one": "1\n", b: "2\n", "a.c": "3\n", "c/only": "4\n" });
    repo.write({ a: null, b: null, c: null }).write({ a: "file\n", "b/two": "inner\n" });
    const git = open(repo);
    const dirty = byPath(await git.status());
    expect(dirty).toEqual({
      "a/one": "deleted",
      b: "deleted",
      "c/only": "deleted",
      a: "untracked",
      "b/two": "untracked",
    });
    const id = await commit(git, Object.keys(dirty));
    expect(repo.git("rev-parse", `${id}^{tree}`)).toBe(repo.git("rev-parse", `${repo.commit("Same")}^{tree}`));
  });

  test("modes follow core.fileMode and core.symlinks", async () => {
    const repo = newSandbox().repo("shop", { "run.sh": "run\n" });
    symlinkSync("run.sh", repo.file("link"));
    repo.commit("Link");
    chmodSync(repo.file("run.sh"), 0o755);
    repo.write({ link: null }).write({ link: "run.sh" });
    expect(byPath(await open(repo).status())).toEqual({ "run.sh": "modified", link: "modified" });
    repo.git("config", "core.fileMode", "false");
    repo.git("config", "core.symlinks", "false");
    expect(await open(repo).status()).toEqual([]);
    expect(await commit(open(repo), ["run.sh", "link"])).toBeUndefined();
  });

  test("a submodule is one entry, and its files stay its own", async () => {
    const sandbox = newSandbox();
    const repo = sandbox.repo();
    const inner = sandbox.repo("shop/lib");
    const before = repo.commit("Add a library");
    sandbox.repo("shop/stray");
    const git = open(repo);
    inner.write({ "README.md": "changed\n" });
    expect(await git.status()).toEqual([]);
    expect(await commit(git, ["lib/README.md"])).toBeUndefined();
    const afterId = inner.commit("Change");
    expect(await git.status()).toEqual([{ path: "lib", state: "modified" }]);
    expect(await git.diff(before, await commit(git, ["lib"]))).toMatchObject([
      { path: "lib", afterId, submodule: true },
    ]);
  });

  test("conflicts, intentions and files that git was told to overlook", async () => {
    const repo = newSandbox().repo("shop", { both: "0\n", quiet: "0\n", unstaged: "0\n" });
    repo.git("switch", "-qc", "side");
    repo.write({ both: "side\n" }).commit("Side");
    repo.git("switch", "-q", "main");
    repo.write({ both: "main\n" }).commit("Main");
    repo.exec(["git", "merge", "side"]);
    repo.write({ planned: "1\n", quiet: "1\n" }).git("add", "-N", "planned");
    repo.git("update-index", "--skip-worktree", "quiet");
    repo.git("rm", "-q", "--cached", "unstaged");
    const git = open(repo);
    expect(byPath(await git.status())).toEqual({ both: "modified", planned: "added", unstaged: "modified" });
    expect((await git.diff("HEAD", { index: true })).map(({ path }) => path)).toEqual(["unstaged"]);
  });

  test("only a hook sees the index that git is committing", async () => {
    const repo = newSandbox().repo().write({ "a.ts": "a\n" });
    const env = { GIT_INDEX_FILE: ".git/next-index" };
    repo.git("add", "-A", { env });
    expect(await open(repo, env).diff("HEAD", { index: true })).toEqual([]);
    expect(await open(repo, env, true).diff("HEAD", { index: true })).toMatchObject([{ path: "a.ts" }]);
  });

  test("a commit runs no hook, and the author commits when git knows no user", async () => {
    const repo = newSandbox().repo().write({ "a.ts": "a\n" });
    for (const hook of ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-index-change"])
      script(repo, `.git/hooks/${hook}`, "touch hooked");
    writeFileSync(`${repo.sandbox.home}/.gitconfig`, "");
    const id = await commit(open(repo), ["a.ts"]);
    expect(repo.git("log", "-1", "--format=%cn <%ce>", id)).toBe("Claude <noreply@example.com>");
    expect(repo.has("hooked")).toBe(false);
  });

  test("a name that is not UTF-8 survives a commit beside it", async () => {
    const repo = newSandbox().repo();
    const input = Buffer.from(`100644 ${repo.git("rev-parse", "HEAD:README.md")}\tcaf\xe9\n`, "latin1");
    repo.git("update-index", "--index-info", { input });
    repo.git("commit", "-qm", "Latin");
    const id = await commit(open(repo.write({ "a.ts": "a\n" })), ["a.ts"]);
    expect(repo.git("diff", "--name-only", "HEAD", id)).toBe("a.ts");
  });

  test("a ref that git has locked is left alone", async () => {
    const repo = newSandbox().repo().write({ ".git/refs/heads/busy.lock": "" });
    const head = repo.git("rev-parse", "HEAD");
    await expect(open(repo).updateRef("refs/heads/busy", head, undefined)).rejects.toThrow("busy.lock");
    await expect(open(repo).updateRef("refs/heads/main/below", head, undefined)).rejects.toThrow("refs/heads/main");
    expect(repo.has(".git/refs/heads/busy.lock")).toBe(true);
  });

  test("settings come from every level, with includes and rewriting", async () => {
    const sandbox = newSandbox();
    const repo = sandbox.repo("work/shop");
    sandbox.folder(sandbox.home).write({
      ".config/git/config": "[a]\nlevel = xdg\nonly = xdg\n",
      ".gitconfig": [
        '\ufeff[A] Level = " two  words " ; a comment\r',
        "long = one\\\r\n  two # three\r",
        'escaped = "a\\tb\\\\\\"#"',
        "[include]\npath = more",
        `[includeIf "gitdir:work/"]\npath = ~/at-work`,
        `[includeIf "onbranch:other"]\npath = ~/unused`,
        `[includeIf "hasconfig:remote.*.url:hub:*/**"]\npath = ~/hub`,
        '[url "https://hub.example/"]\ninsteadOf = hub:\n',
      ].join("\n"),
      more: '[b "Sub.Section"]\nkey = included\n',
      "at-work": "[user]\nemail = dev@work.example\n",
      unused: "[user]\nemail = wrong\n",
      hub: "[user]\nname = Hub\n",
    });
    repo.git("remote", "add", "up.stream", "hub:team/shop.git");
    const git = open(repo);
    const keys = ["a.LEVEL", "a.only", "a.long", "a.escaped", "b.Sub.Section.key", "user.email", "user.name"];
    expect(await Promise.all(keys.map(git.config))).toEqual(keys.map((key) => repo.git("config", key)));
    expect(await git.config("b.sub.section.key")).toBeUndefined();
    expect(await git.remotes()).toEqual(["up.stream"]);
    expect(await git.remoteUrl("up.stream")).toBe("https://hub.example/team/shop.git");
    expect(await git.remoteUrl("origin")).toBeUndefined();
  });
});

test("a commit is signed as git's settings say, or not made", async () => {
  const repo = newSandbox().repo().write({ "a.ts": "a\n" });
  const signer = 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo "-----BEGIN PGP SIGNATURE-----"';
  repo.git("config", "--global", "gpg.program", script(repo, ".git/sign", signer));
  repo.git("config", "--global", "commit.gpgSign", "yes");
  expect(repo.git("cat-file", "commit", await commit(PROVIDERS.auto(repo), ["a.ts"]))).toContain("\ngpgsig -----BEGIN");
  await expect(commit(PROVIDERS["no git on PATH"](repo), ["a.ts"])).rejects.toThrow("commit.gpgSign");
});

test("a file with a filter is never committed as it lies", async () => {
  const repo = newSandbox().repo("shop", { ".gitattributes": "secret/** filter=crypt\n" });
  repo.git("config", "filter.crypt.clean", "tr a-z n-za-m");
  repo.write({ "secret/key": "plain\n" });
  await expect(commit(PROVIDERS.auto(repo), ["secret/key"])).rejects.toThrow("only the repository's own config");
  repo.git("config", "--global", "filter.crypt.clean", "tr a-z n-za-m");
  const id = await commit(PROVIDERS.auto(repo), ["secret/key"], { files: { "secret/note": "plain\n" } });
  expect(repo.git("show", `${id}:secret/key`, `${id}:secret/note`)).toBe("cynva\ncynva");
  await expect(commit(PROVIDERS["no git on PATH"](repo), ["secret/key"])).rejects.toThrow("filter=crypt");
});

test("switchTo moves HEAD and stages only the given paths", async () => {
  const repo = newSandbox().repo().write({ "*.ts": "ours\n", "theirs.ts": "theirs\n" });
  repo.git("add", "theirs.ts");
  const git = PROVIDERS.auto(repo);
  await git.updateRef("refs/heads/talk", await commit(git, ["*.ts"]), undefined);
  await git.switchTo("talk", ["*.ts"]);
  expect(repo.git("status", "-sb")).toBe("## talk\nA  theirs.ts");
  expect(filesOf(repo, "HEAD")).toEqual(["*.ts", "README.md"]);
  expect(repo.git("rev-parse", "--abbrev-ref", "@{-1}")).toBe("main");
  await expect(git.switchTo("nothing", [])).rejects.toThrow("no branch");
});

test("the settings choose who does the work", async () => {
  const repo = newSandbox().repo();
  const calls = repo.file(".git/calls");
  const wrapper = script(repo, ".git/wrapper", `echo "$1" >>${calls}; exec git "$@"`);
  const open = (gitProvider, gitCommand, env) =>
    openGit(repo.context(env), findCheckout(repo.path), { gitProvider, gitCommand });
  expect(await open("builtin", wrapper).status()).toEqual([]);
  expect(await open("auto", wrapper).refs("refs/tags/")).toEqual(new Map());
  expect(readFileSync(calls, "utf8")).toBe("for-each-ref\n");
  await expect(open("auto", "other-git").status()).rejects.toThrow("other-git is needed");
  await expect(open("git", "git", { PATH: repo.path }).status()).rejects.toThrow("not on PATH");
});

test("without git, a damaged index is named", async () => {
  const repo = newSandbox().repo();
  repo.write({ ".git/index": readFileSync(repo.file(".git/index")).subarray(0, 40) });
  await expect(PROVIDERS["no git on PATH"](repo).status()).rejects.toThrow("is damaged");
});
