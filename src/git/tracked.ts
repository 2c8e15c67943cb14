import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { type Checkout, findCheckout } from "./checkout.ts";
import { findGit, tryGit } from "./program.ts";

/** Whether a file, or any in a folder, may have come with a clone. Trust depends on it, so every doubt answers yes. */
export function mayBeTracked(context: Context, checkout: Checkout, file: string): boolean {
  const path = pathWithin(checkout.root, file);
  if (!path || realPath(file) !== file || findCheckout(file)?.root !== checkout.root) return true;
  const git = findGit(context, checkout.root);
  if (git) {
    const { success, stdout } = tryGit(git, ["ls-files", "--", `:(icase,literal)${path}`]);
    return !success || stdout.length > 0;
  }
  return !surelyUntracked(checkout, [path]);
}

/** Searches the index for these paths, in any case, which is quicker than starting git. False says nothing. */
export function surelyUntracked({ gitDir }: Checkout, paths: string[]): boolean {
  const indexPath = join(gitDir, "index");
  if (!existsSync(indexPath)) return true;
  const index = readFileSync(indexPath, "latin1");
  // Version 4 abbreviates its paths, a split index keeps them in another file, and a sparse one has only folders for some.
  if (index.charCodeAt(7) >= 4 || index.includes("link\0\0") || index.includes("sdir\0\0")) return false;
  const names = paths.map((path) => RegExp.escape(Buffer.from(path).toString("latin1")));
  return !new RegExp(`(?:${names.join("|")})\0`, "i").test(index);
}
