import { expect, test } from "bun:test";
import { cachedTree } from "../../src/git/installed/cached-tree.ts";
import { newSandbox, PROVIDERS } from "./kinds.ts";

const FILES = { "a.ts": "a\n", "src/b.ts": "b\n", "zTREE/TREE": "TREE\n" };
const treeIn = (repo) => cachedTree(repo.file(".git/index"));

test.each([
  ["a plain index", [], []],
  ["SHA-256", ["--object-format=sha256"], []],
  ["version 4", [], ["update-index", "--index-version", "4"]],
  ["a split index", [], ["update-index", "--split-index"]],
  ["an untracked cache after it", [], ["-c", "core.untrackedCache=true", "status"]],
  ["an end-of-entries mark", [], ["-c", "index.recordEndOfIndexEntries=true", "update-index", "--force-write-index"]],
])("finds the tree with %s, and none once a file is staged", async (_, initFlags, command) => {
  const repo = newSandbox().repo("shop", FILES, initFlags).write({ "untracked/TREE": "1\n" });
  if (command.length) repo.git(...command);
  expect(treeIn(repo)).toBe(repo.git("rev-parse", "HEAD^{tree}"));

  repo.git("mv", "src/b.ts", "src/c.ts");
  expect(treeIn(repo)).toBeUndefined();
  const staged = () => PROVIDERS.git(repo).diff("HEAD", { index: true });
  const fromEntries = await staged();
  expect(fromEntries).toMatchObject([{ path: "src/c.ts", from: "src/b.ts" }]);

  const tree = repo.git("write-tree");
  expect([treeIn(repo), await staged()]).toEqual([tree, fromEntries]);
});

test("compares trees in a sparse checkout whose settings ask for a split index", async () => {
  const repo = newSandbox().repo("shop", FILES);
  repo.git("sparse-checkout", "set", "--sparse-index", "src");
  repo.git("config", "core.splitIndex", "true");
  expect(await PROVIDERS.git(repo).diff(undefined, "HEAD")).toHaveLength(3);
});

test("finds none without an index, before any commit, or while a file is only intended", () => {
  const repo = newSandbox().repo("shop", null).write(FILES);
  expect(treeIn(repo)).toBeUndefined();
  repo.git("add", "-A");
  expect(treeIn(repo)).toBeUndefined();
  repo.write({ "planned.ts": "1\n" }).git("add", "-N", "planned.ts");
  repo.git("write-tree");
  expect(treeIn(repo)).toBeUndefined();
});
