import { describe, expect, test } from "bun:test";
import { chmodSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { findCheckout } from "../../src/git/checkout.ts";
import { diffsBetween, fileDiff, workTreeDiffs } from "../../src/git/file-diffs.ts";
import { TOO_LARGE } from "../../src/git/provider.ts";
import { resolveRange } from "../../src/git/range.ts";
import { MAX_TEXT_BYTES, readWorkFile } from "../../src/git/work-tree.ts";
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

test("a file that may not be read is opaque, unless its content is needed", () => {
  // Another user must be able to reach it, which the folder in $TMPDIR may not allow.
  const root = mkdtempSync("/tmp/convtrack-unreadable-");
  chmodSync(root, 0o755);
  writeFileSync(`${root}/key`, "private", { mode: 0 });
  const user = process.geteuid();
  // Root may read anything.
  if (user === 0) process.seteuid(65534);
  try {
    expect(readWorkFile({ root }, "key")).toBe(TOO_LARGE);
    expect(() => readWorkFile({ root }, "key", Infinity)).toThrow("EACCES");
  } finally {
    process.seteuid(user);
    rmSync(root, { recursive: true });
  }
});

describe.each(["git", "auto"])("%s", (provider) => {
  test("reads loose, packed, missing and oversized blobs in the order asked", async () => {
    const random = (bytes) => Buffer.from(crypto.getRandomValues(new Uint8Array(bytes))).toHex();
    const files = { packed: random(60_000), huge: "x".repeat(3_000_000) };
    const repo = newSandbox().repo("shop", files);
    repo.git("gc", "-q");
    const later = { loose: "é\n", empty: "", long: "y".repeat(300_000) };
    const commit = repo.write(later).commit("More");
    const ids = ["loose", "huge", "packed", "long", "empty"].map((path) => repo.git("rev-parse", `HEAD:${path}`));
    const blobs = await PROVIDERS[provider](repo).read([commit, ...ids, { commit, path: "none" }, ids[2]], 200_000);
    const texts = blobs.map((blob) => (blob === TOO_LARGE ? "too large" : blob && Buffer.from(blob).toString()));
    expect(texts).toEqual([undefined, "é\n", "too large", files.packed, "too large", "", undefined, files.packed]);
  });
});

describe.each(["git", "no git on PATH"])("%s", (provider) => {
  const uncommitted = (repo) => workTreeDiffs(PROVIDERS[provider](repo), findCheckout(repo.path));
  const range = (repo, text) => resolveRange(PROVIDERS[provider](repo), findCheckout(repo.path), text);

  test("the work tree against HEAD", async () => {
    const names = ["crlf", "moved", "renamed", "undone"];
    const repo = newSandbox().repo("shop", Object.fromEntries(names.map((name) => [name, `${name}\n`])));
    repo.git("mv", "renamed", "renamed-to");
    repo.write({ undone: "staged\n" }).git("add", "undone");
    repo.write({ undone: "undone\n", crlf: "crlf\r\nmore\r\n", "renamed-to": "edited\n" });
    repo.write({ moved: null, "to/moved": "moved\n", huge: "" });
    truncateSync(repo.file("huge"), MAX_TEXT_BYTES + 1);
    expect(await uncommitted(repo)).toEqual([
      { path: "crlf", before: "crlf\n", after: "crlf\nmore\n" },
      { path: "huge", before: null, after: "", opaque: true },
      { path: "renamed-to", from: "renamed", before: "renamed\n", after: "edited\n" },
      { path: "to/moved", from: "moved", before: "moved\n", after: "moved\n" },
    ]);
    expect((await diffsBetween(PROVIDERS[provider](repo), "HEAD", { index: true })).map(({ after }) => after)).toEqual([
      "renamed\n",
      "staged\n",
    ]);
  });

  test("a binary file that is as it was is no change", async () => {
    const repo = newSandbox().repo("shop", { same: "\0same", other: "\0one" });
    repo.write({ same: "\0staged" }).git("add", "same");
    repo.write({ same: "\0same", other: "\0two" });
    expect((await uncommitted(repo)).map(({ path }) => path)).toEqual(["other"]);
  });

  test("a new mode is a change, staged or not", async () => {
    const repo = newSandbox().repo("shop", { a: "a", b: "b" });
    for (const name of ["a", "b"]) chmodSync(repo.file(name), 0o755);
    repo.git("add", "b");
    expect(await uncommitted(repo)).toEqual(["a", "b"].map((path) => ({ path, before: path, after: path })));
  });

  test("a staged move that is undone or deleted in the work tree", async () => {
    const repo = newSandbox().repo("shop", { a: "first\n", b: "second\n" });
    for (const name of ["a", "b"]) repo.git("mv", name, `${name}2`);
    repo.write({ a: "first\n", b2: null });
    expect(await uncommitted(repo)).toEqual([
      { path: "a2", before: null, after: "first\n" },
      { path: "b", before: "second\n", after: null },
    ]);
  });

  test("a submodule that is at another commit", async () => {
    const sandbox = newSandbox();
    const [repo, nested] = [sandbox.repo("shop"), sandbox.repo("shop/lib")];
    repo.commit("Add lib");
    const id = nested.write({ a: "a" }).commit("Move on");
    expect(await uncommitted(repo)).toMatchObject([{ path: "lib", after: `Subproject commit ${id}\n` }]);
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
