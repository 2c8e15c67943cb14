/** A repository's work trees, and keeping our files in them out of git's sight. */
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { pathWithin, readText } from "../system/files.ts";
import type { Piece } from "./pieces.ts";

/** Every work tree that still exists, `known` first. */
export function workTrees(commonDir: string, known?: Checkout): Checkout[] {
  const folder = join(commonDir, "worktrees");
  const linked = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const pointer = readText(join(folder, name, "gitdir"))?.trim();
    return pointer ? [resolve(folder, name, pointer)] : [];
  });
  const found = [known, ...[commonDir, ...linked].map((path) => findCheckout(dirname(path)))];
  const ours = found.filter((checkout): checkout is Checkout => checkout?.commonDir === commonDir);
  return [...new Map(ours.map((checkout) => [checkout.root, checkout])).values()];
}

/** The lines of `info/exclude` that hide those of `paths` that lie in the work tree. */
export function exclusions({ root, commonDir }: Checkout, paths: string[]): Piece[] {
  return [...new Set(paths)].flatMap((path) => {
    const inner = pathWithin(root, path);
    if (!inner || pathWithin(commonDir, path) !== undefined) return [];
    const pattern = `/${inner.replace(/[\\*?[]/g, "\\$&")}`;
    const place = { path: join(commonDir, "info", "exclude"), owner: "git", purpose: "keeps these files out of git" };
    return [{ ...place, type: "pattern", pattern }];
  });
}
