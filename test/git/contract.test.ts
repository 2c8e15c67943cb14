import { beforeAll, describe, expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { findCheckout } from "../../src/git/checkout.ts";
import { TOO_LARGE } from "../../src/git/provider.ts";
import { author, KINDS, newSandbox, PROVIDERS } from "./kinds.ts";

const byPath = (entries) => Object.fromEntries(entries.map(({ path, state }) => [path, state]));
const texts = (contents) => contents.map((bytes) => bytes && Buffer.from(bytes).toString());

for (const [kind, { make, refuses = [], because, missing }] of Object.entries(KINDS)) {
  describe.skipIf(Boolean(missing) && !process.env.CI)(kind, () => {
    let [repo, first, second] = [];
    const blob = (name) => repo.git("rev-parse", name);

    beforeAll(() => {
      repo = make(newSandbox());
      first = repo.git("rev-parse", "HEAD");
      repo.git("mv", "src/old.ts", "src/new.ts");
      second = repo.write({ "README.md": "# Shop\n\nOpen.\n" }).commit("Move a file\n\nAnd say more.");
      repo.git("tag", "-a", "v1", "-m", "One", first);
      repo.write({ "staged.ts": "staged\n" }).git("add", "staged.ts");
      repo.write({
        "src/cart.ts": "export const cart = [1];\r\n",
        "src/new.ts": null,
        "logo.bin": "other logo\n",
        "docs/new page.md": "new\n",
        "run.sh": "#!/bin/sh\n",
        "debug.log": "noise\n",
      });
      chmodSync(repo.file("run.sh"), 0o755);
      symlinkSync("src/cart.ts", repo.file("link"));
      utimesSync(repo.file("src/zähler é.ts"), 1, 1);
      // Only reading a file of the same size shows that it changed; an LFS pointer's size is not the file's.
      utimesSync(repo.file("logo.bin"), 1, 1);
    });

    for (const [provider, open] of Object.entries(PROVIDERS)) {
      const contract = (operation, check) =>
        test(`${provider}: ${operation}`, async () => {
          const { gitDir } = findCheckout(repo.path);
          const state = () => [readFileSync(`${gitDir}/index`), readdirSync(gitDir).sort(), blob("HEAD")];
          const before = state();
          const result = check(open(repo));
          if (provider === "no git on PATH" && refuses.includes(operation))
            await expect(result).rejects.toThrow(because);
          else await result;
          expect(state()).toEqual(before);
        });

      contract("head", async (git) => {
        expect(await git.head()).toEqual({ commit: second, branch: "main" });
        expect(await git.refs("refs/heads/ma")).toEqual(new Map([["refs/heads/main", second]]));
      });

      contract("config", async (git) => {
        expect([await git.config("user.name"), await git.config("no.such")]).toEqual(["Dev", undefined]);
      });

      contract("resolve", async (git) => {
        const names = ["main", "HEAD~1", "v1", first.slice(0, 9), "HEAD~2", "nothing"];
        expect(await Promise.all(names.map(git.resolve))).toEqual([second, first, first, first, undefined, undefined]);
      });

      contract("status", async (git) => {
        expect(byPath(await git.status())).toEqual({
          "staged.ts": "added",
          "src/cart.ts": "modified",
          "src/new.ts": "deleted",
          "logo.bin": "modified",
          "docs/new page.md": "untracked",
          "run.sh": "untracked",
          link: "untracked",
        });
      });

      contract("ignored", async (git) => {
        const found = await git.ignored(["debug.log", "gone/old.log", "run.sh", ".env"]);
        expect([...found]).toEqual(["debug.log", "gone/old.log", ...(kind === "global ignore" ? [".env"] : [])]);
      });

      contract("diff", async (git) => {
        const moved = blob("HEAD:src/new.ts");
        expect(await git.diff(first, second)).toEqual([
          { path: "README.md", beforeId: blob("HEAD~:README.md"), afterId: blob("HEAD:README.md") },
          { path: "src/new.ts", from: "src/old.ts", beforeId: moved, afterId: moved },
        ]);
        const added = (await git.diff(undefined, first)).map(({ path }) => path);
        expect(added).toEqual(repo.git("ls-tree", "-rz", "--name-only", first).split("\0").slice(0, -1));
      });

      contract("staged", async (git) => {
        expect(await git.diff(second, { index: true })).toEqual([{ path: "staged.ts", afterId: blob(":staged.ts") }]);
      });

      contract("read", async (git) => {
        const paths = ["src/zähler é.ts", "src", "nothing", "README.md"];
        const names = [blob(":staged.ts"), ...paths.map((path) => ({ commit: first, path }))];
        expect(texts(await git.read(names))).toEqual([
          "staged\n",
          "let count = 0;\n",
          undefined,
          undefined,
          "# Shop\n",
        ]);
        const limited = await git.read(names, 7);
        expect(limited[1]).toBe(TOO_LARGE);
        expect(texts([limited[0], limited[4]])).toEqual(["staged\n", "# Shop\n"]);
      });

      contract("log", async (git) => {
        const [authoredAt, committedAt] = repo.git("log", "-1", "--format=%at000 %ct000").split(" ").map(Number);
        const message = "Move a file\n\nAnd say more.\n";
        const dev = { name: "Dev", email: "dev@example.com" };
        expect(await git.log("main", { exclude: [first] })).toEqual([
          { id: second, parents: [first], author: dev, authoredAt, committedAt, message },
        ]);
        expect((await git.log(second)).map(({ id }) => id)).toEqual([second, first]);
        expect(await git.log(second, { limit: 1 })).toHaveLength(1);
        expect(await git.mergeBase(second, first)).toBe(first);
      });

      contract("commit", async (git) => {
        const paths = ["src/cart.ts", "src/new.ts", "logo.bin", "docs/new page.md", "run.sh", "link"];
        const draft = { parent: second, paths: [...paths, "debug.log"], message: "Work", author };
        const id = await git.commit(draft);
        const scratch = { env: { GIT_INDEX_FILE: `${repo.sandbox.root}/index` } };
        repo.git("-c", "core.splitIndex=false", "read-tree", second, scratch);
        repo.git("-c", "core.splitIndex=false", "add", "--", ...paths, scratch);
        expect(repo.git("log", "-1", "--format=%T %P %an %cn %B", id)).toBe(
          `${repo.git("-c", "core.splitIndex=false", "write-tree", scratch)} ${second} Claude Dev Work`,
        );
        expect(await git.commit({ ...draft, parent: id })).toBeUndefined();
        const summary = await git.commit({ ...draft, parent: id, paths: [], files: { "notes/a.log": "kept\n" } });
        expect(repo.git("show", `${summary}:notes/a.log`)).toBe("kept");
        repo.git("fsck", "--strict");
      });

      contract("updateRef", async (git) => {
        const ref = "refs/heads/talk/one";
        const at = () => repo.git("for-each-ref", "--format=%(objectname)", ref);
        expect(await git.updateRef(ref, first, undefined)).toBe(true);
        expect(await git.updateRef(ref, second, undefined)).toBe(false);
        expect(await git.updateRef(ref, undefined, second)).toBe(false);
        expect(at()).toBe(first);
        expect(await git.updateRef(ref, second, first)).toBe(true);
        expect(at()).toBe(second);
        if (kind === "packed") repo.git("pack-refs", "--all");
        expect(await git.updateRef(ref, undefined, second)).toBe(true);
        expect([at(), blob("v1^{}")]).toEqual(["", first]);
      });
    }
  });
}

for (const [provider, open] of Object.entries(PROVIDERS)) {
  test(`no commit yet, ${provider}`, async () => {
    const repo = newSandbox().repo("shop", null).write({ "a.ts": "a\n", "b.ts": "b\n" });
    const git = open(repo);
    expect(await git.head()).toEqual({ branch: "main" });
    expect(await git.resolve("HEAD")).toBeUndefined();
    expect(await git.diff(undefined, { index: true })).toEqual([]);
    expect(await git.commit({ paths: [], message: "Nothing", author })).toBeUndefined();
    repo.git("add", "a.ts");
    expect(byPath(await git.status())).toEqual({ "a.ts": "added", "b.ts": "untracked" });
    expect((await git.diff(undefined, { index: true })).map(({ path }) => path)).toEqual(["a.ts"]);
    const id = await git.commit({ paths: ["b.ts"], message: "First", author });
    expect(repo.git("show", "--format=%P%s", "--name-only", id)).toBe("First\n\nb.ts");
  });
}
