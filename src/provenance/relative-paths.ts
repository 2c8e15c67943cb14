import type { CallRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { pathWithin, realPath } from "../system/files.ts";

/** Makes a path relative to the repository, in any of its worktrees, or where an edit shows that it used to be. */
export function relativeTo(
  store: Store,
  root: string,
  calls: Pick<CallRow, "kind" | "target">[],
  written: string[],
): (path: string) => string {
  const worktrees = "SELECT root FROM checkouts WHERE repository = (SELECT repository FROM checkouts WHERE root = ?)";
  const edited = new Set(calls.flatMap(({ kind, target }) => (kind === "edit" && target ? target : [])));
  const longestFirst = (a: string, b: string) => b.length - a.length;
  const paths = new Set(written);
  const former = [...edited].flatMap((target) => {
    const slash = target.matchAll(/\//g).find(({ index }) => paths.has(target.slice(index + 1)));
    return slash ? target.slice(0, slash.index) : [];
  });
  const roots = [...new Set([root, ...store.column<string>(worktrees, root), ...former])].sort(longestFirst);
  const within = (path: string) => {
    const folder = roots.find((each) => path.startsWith(`${each}/`));
    return folder && path.slice(folder.length + 1);
  };
  return (path) => within(path) ?? pathWithin(root, realPath(path)) ?? path;
}
