import { describe, expect, test } from "bun:test";
import { symlinkSync, truncateSync } from "node:fs";
import { findCheckout } from "../../src/git/checkout.ts";
import { diffsBetween, fileDiff, readWorkFile } from "../../src/git/file-diffs.ts";
import { resolveRange } from "../../src/git/range.ts";
import { MAX_TEXT_BYTES } from "../../src/git/work-tree.ts";
import { newSandbox, PROVIDERS } from "./kinds.ts";

test("binary content and LFS pointers are opaque", () => {
  const pointer = Buffer.from("version https://git-lfs.github.com/spec/v1\n");
  expect(fileDiff("a", undefined, Buffer.of(1, 0))).toEqual({ path: "a", before: null, after: "", opaque: true });
  expect(fileDiff("a", pointer, Buffer.from("text"))).toEqual({ path: "a", before: "", after: "", opaque: true });
  expect(fileDiff("a", Buffer.from("é"), undefined)).toEqual({ path: "a", before: "é", after: null });
});

test("reading the work tree never follows a symlink", () => {
  const sandbox = newSandbox();
  const repo = sandbox.repo();
  sandbox.folder("private").write({ key: "private\n" });
  symlinkSync("../private", repo.file("door"));
  const read = (path) => readWorkFile(findCheckout(repo.path), path)?.toString();
  expect(["door", "door/key", "../private/key", "README.md/x"].map(read)).toEqual([
    "../private",
    undefined,
    undefined,
    undefined,
  ]);
});

describe.each(["git", "no git on PATH"])("%s", (provider) => {
  const diffs = (repo, from, to) => diffsBetween(PROVIDERS[provider](repo), findCheckout(repo.path), from, to);
  const range = (repo, text) => resolveRange(PROVIDERS[provider](repo), findCheckout(repo.path), text);

  test("the work tree against an earlier commit", async () => {
    const names = ["committed", "crlf", "moved", "renamed", "restored", "undone"];
    const repo = newSandbox().repo("shop", Object.fromEntries(names.map((name) => [name, `${name}\n`])));
    const start = repo.git("rev-parse", "HEAD");
    repo.write({ committed: "new\n", restored: "for a while\n" }).commit("Second");
    repo.git("mv", "renamed", "renamed-to");
    repo.write({ undone: "staged\n" }).git("add", "undone");
    repo.write({ undone: "undone\n", restored: "restored\n", crlf: "crlf\r\nmore\r\n", "renamed-to": "edited\n" });
    repo.write({ moved: null, "to/moved": "moved\n", huge: "" });
    truncateSync(repo.file("huge"), MAX_TEXT_BYTES + 1);
    expect(await diffs(repo, start, { workTree: true })).toEqual([
      { path: "committed", before: "committed\n", after: "new\n" },
      { path: "crlf", before: "crlf\n", after: "crlf\nmore\n" },
      { path: "huge", before: null, after: "", opaque: true },
      { path: "renamed-to", from: "renamed", before: "renamed\n", after: "edited\n" },
      { path: "to/moved", from: "moved", before: "moved\n", after: "moved\n" },
    ]);
    expect((await diffs(repo, "HEAD", { index: true })).map(({ after }) => after)).toEqual(["renamed\n", "staged\n"]);
  });

  test("a binary file that is as it was is no change", async () => {
    const repo = newSandbox().repo("shop", { same: "\0same", other: "\0one" });
    repo.write({ same: "\0staged" }).git("add", "same");
    repo.write({ same: "\0same", other: "\0two" });
    expect((await diffs(repo, "HEAD", { workTree: true })).map(({ path }) => path)).toEqual(["other"]);
  });

  test("ranges", async () => {
    const repo = newSandbox().repo();
    const root = repo.git("rev-parse", "HEAD");
    const main = repo.write({ a: "a" }).commit("Main");
    repo.git("switch", "-qc", "side", root);
    const side = repo.write({ b: "b" }).commit("Side");
    expect(await range(repo, "main..")).toEqual({ base: main, tip: side, exclude: [main], single: false });
    expect(await range(repo, "main...side")).toEqual({ base: root, tip: side, exclude: [main], single: false });
    expect(await range(repo, "main")).toEqual({ base: root, tip: main, exclude: [root], single: true });
    expect(await range(repo, "main~")).toEqual({ tip: root, exclude: [], single: true });
    await expect(range(repo, "--all..main")).rejects.toThrow('"--all" names no commit');

    repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.path}`, "../shallow");
    for (const text of ["HEAD", "HEAD~1", "origin/main...HEAD"]) {
      const error = await range(repo.sandbox.folder("shallow"), text).catch((error) => error);
      expect(error.hint).toContain("shallow");
    }
  });
});
