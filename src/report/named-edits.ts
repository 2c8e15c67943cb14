/** Files as the page names them: from the root of the session's repository, if they are within it. */
import { resolve } from "node:path";
import { editsOf } from "../store/edits.ts";
import type { EditRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { pathWithin, realPath } from "../system/files.ts";

export function pathNamer(root: string): (absolute: string) => string {
  const names = new Map<string, string>();
  return (absolute) =>
    names.getOrInsertComputed(absolute, (path) => pathWithin(root, path) ?? pathWithin(root, realPath(path)) ?? path);
}

type Placed = Pick<EditRow, "checkout_id" | "path" | "from_path">;

function withNames<Row extends Placed>(store: Store, root: string, rows: Row[]): Row[] {
  const name = pathNamer(root);
  const roots = new Map<number | null, string>();
  const rootOf = (id: number | null) => store.column<string>("SELECT root FROM checkouts WHERE id = ?", id)[0] ?? "/";
  return rows.map((row) => {
    const named = (path: string) => name(resolve(roots.getOrInsertComputed(row.checkout_id, rootOf), path));
    return { ...row, path: named(row.path), from_path: row.from_path && named(row.from_path) };
  });
}

export const namedEdits = (store: Store, session: SessionRow, root: string): EditRow[] =>
  withNames(store, root, editsOf(store, session.id));

/** The files that each prompt changed, without the text of its edits. */
export function namedFiles(store: Store, session: SessionRow, root: string) {
  const rows = store.all<Placed & Pick<EditRow, "prompt_id">>(
    `SELECT prompt_id, checkout_id, path, from_path FROM edits WHERE session_id = ? AND superseded_by IS NULL
     GROUP BY prompt_id, checkout_id, path ORDER BY min(at), path`,
    session.id,
  );
  return Map.groupBy(withNames(store, root, rows), (row) => row.prompt_id);
}
