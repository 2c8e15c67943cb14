import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { inside, resolveFrom } from "../../src/import/paths.ts";
import { findRoots } from "../../src/import/roots.ts";

/** The same names at several depths, and a folder named like the checkout. */
const FILES = [
  "readme.md",
  "main.go",
  "shop/readme.md",
  "shop/main.go",
  "shop/cart.go",
  "docs/readme.md",
  "cmd/shop/main.go",
];

const ROOTS = [
  "/Users/ana/shop",
  "/Users/ana/shop/.worktrees/fix",
  "/Users/ana/shop/.claude/worktrees/shop",
  "/Users/ana/shop-2",
  "/home/bo/src/shop",
  "C:/Users/cy/shop",
  "//wsl$/Ubuntu/home/di/shop",
];

test("a path goes to the checkout that it was in, given one file there that has no namesake", () => {
  const session = fc.record({
    root: fc.constantFrom(...ROOTS),
    start: fc.constantFrom("", "/docs", "/cmd/shop"),
    files: fc.subarray([...FILES, "docs/draft.md", "notes.txt"]),
  });
  fc.assert(
    fc.property(fc.array(session, { minLength: 1 }), (sessions) => {
      const edited = sessions.flatMap(({ root, files }) =>
        [...files, "shop/cart.go"].map((file) => [root, `${root}/${file}`]),
      );
      const rootOf = findRoots({
        paths: [...new Set(edited.map(([, path]) => path))],
        cwds: sessions.map(({ root, start }) => root + start),
        known: new Set(FILES),
        certain: [],
        doubtful: false,
        proves: () => false,
      });
      expect(edited.map(([, path]) => [rootOf(path), path])).toEqual(edited);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test.each([
  ["c:\\Users\\cy\\shop\\", "src\\..\\a.ts", "C:/Users/cy/shop/a.ts"],
  ["/home/bo", "\\\\?\\d:\\shop\\a.ts", "D:/shop/a.ts"],
  ["\\\\wsl$\\Ubuntu\\shop", "a.ts", "//wsl$/Ubuntu/shop/a.ts"],
  ["/home/bo/shop/src", "../a\\b.ts", "/home/bo/shop/a\\b.ts"],
  ["", "./src/a.ts", "src/a.ts"],
])("resolves from %s the path %s", (cwd, path, expected) => {
  expect(resolveFrom(cwd, path)).toBe(expected);
});

test("a folder does not hold its namesake's files", () => {
  expect([inside("/a/shop", "/a/shop-2/x"), inside("/a/shop", "/a/shop/x")]).toEqual([undefined, "x"]);
});
