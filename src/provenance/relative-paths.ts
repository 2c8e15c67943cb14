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
  const paths = written.toSorted(longestFirst);
  const former = [...edited].flatMap((target) => {
    const path = paths.find((each) => target.endsWith(`/${each}`));
    return path ? target.slice(0, -path.length - 1) : [];
  });
  const roots = [...new Set([root, ...store.column<string>(worktrees, root), ...former])].sort(longestFirst);
  const within = (path: string) => {
    const folder = roots.find((each) => path.startsWith(`${each}/`));
    return folder && path.slice(folder.length + 1);
  };
  return (path) => within(path) ?? pathWithin(root, realPath(path)) ?? path;
}
