import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { projectRoot } from "../build/compile.ts";
import { generatedPages } from "../build/docs.ts";

const pages = ["*.md", "docs/*.md"].flatMap((glob) => [...new Bun.Glob(glob).scanSync({ cwd: projectRoot })]);
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
const anchorsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.+)$/gm)].map(([, heading]) => anchorOf(heading));

test("the command and settings references are current (run `bun run docs`)", async () => {
  // The formatter pads the cells of tables.
  const unpadded = (text) => text.replace(/ +/g, " ").replace(/-{3,}/g, "---");
  for (const [path, text] of await generatedPages()) expect(unpadded(readFileSync(path, "utf8"))).toBe(unpadded(text));
});

test("every link in the manual leads somewhere, and the README leads to every page", () => {
  const broken = pages.flatMap((page) => {
    const path = join(projectRoot, page);
    const links = [...readFileSync(path, "utf8").matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([\w-]+))?\)/g)];
    return links.flatMap(([link, file, anchor]) => {
      const target = file ? resolve(dirname(path), file) : path;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    });
  });
  expect(pages).toContain("docs/commits.md");
  expect(broken).toEqual([]);
  const readme = readFileSync(join(projectRoot, "README.md"), "utf8");
  expect(pages.filter((page) => page !== "README.md" && !readme.includes(`(${page})`))).toEqual([]);
});
