import { resolve } from "node:path";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { findCheckout } from "./checkout.ts";
import { fieldsOf, findGit, tryGit } from "./program.ts";

/**
 * `core.pager`, unless it comes from a file that a clone can bring: the config of a bare repository among the tracked
 * files, or a file in the work tree that the repository's config includes.
 */
export function configuredPager(context: Context): string | undefined {
  const checkout = findCheckout(context.cwd);
  const git = findGit(context, checkout?.root ?? context.cwd);
  if (!git) return undefined;
  const query = ["config", "-z", "--show-scope", "--show-origin", "--get-all", "core.pager"];
  const fields = fieldsOf(tryGit(git, query).stdout);
  let pager: string | undefined;
  while (fields.length) {
    const [scope, origin = "", value] = fields.splice(0, 3);
    const file = realPath(resolve(git.cwd, origin.replace(/^file:/, "")));
    const isRepositorys = scope === "local" || scope === "worktree";
    if (!isRepositorys || (checkout && pathWithin(checkout.commonDir, file))) pager = value;
  }
  return pager;
}
