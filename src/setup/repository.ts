/** A repository's work trees, and keeping our files in them out of git's sight. */
import { dirname, isAbsolute, join, resolve } from "node:path";
import { foldersIn } from "../assistants/folders.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { pathWithin, readText } from "../system/files.ts";
import { type Piece, patternsIn } from "./pieces.ts";

/** Every work tree that still exists. Git's folder does not lead to that of a submodule, so known `roots` are tried too. */
export function workTrees(commonDir: string, roots: string[]): Checkout[] {
  const linked = foldersIn(join(commonDir, "worktrees")).flatMap((folder) => {
    const pointer = readText(join(folder, "gitdir"))?.trim();
    return pointer ? [dirname(resolve(folder, pointer))] : [];
  });
  const found = [...roots.filter(isAbsolute), dirname(commonDir), ...linked].map(findCheckout);
  const ours = found.filter((checkout): checkout is Checkout => checkout?.commonDir === commonDir);
  return [...new Map(ours.map((checkout) => [checkout.root, checkout])).values()];
}

const excludeFile = (commonDir: string): string => join(commonDir, "info", "exclude");

const exclusion = (commonDir: string, pattern: string): Piece => ({
  type: "pattern",
  path: excludeFile(commonDir),
  pattern,
  owner: "git",
  purpose: "keeps these files out of git",
});

/** The lines of `info/exclude` that hide those of `files` that lie in the work tree. */
export function exclusions({ root, commonDir }: Checkout, files: { path: string }[]): Piece[] {
  return [...new Set(files.map(({ path }) => path))].flatMap((path) => {
    const inner = pathWithin(root, path);
    return inner && pathWithin(commonDir, path) === undefined ? exclusion(commonDir, `/${literalGlob(inner)}`) : [];
  });
}

export const presentExclusions = (commonDir: string): Piece[] =>
  patternsIn(readText(excludeFile(commonDir)) ?? "").map((pattern) => exclusion(commonDir, pattern));

export const literalGlob = (path: string): string => path.replace(/[\\*?[]/g, "\\$&");
