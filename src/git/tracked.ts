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
  const indexPath = join(checkout.gitDir, "index");
  if (!existsSync(indexPath)) return false;
  const index = readFileSync(indexPath, "latin1");
  // Version 4 abbreviates its paths, and a split index keeps them in another file.
  const spellsOutPaths = index.charCodeAt(7) < 4 && !index.includes("link\0\0");
  return !spellsOutPaths || new RegExp(`${RegExp.escape(Buffer.from(path).toString("latin1"))}[\0/]`, "i").test(index);
}
