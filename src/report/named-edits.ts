/** Files as the page names them: from the root of the session's repository, if they are within it. */
import { resolve } from "node:path";
import { relativeTo } from "../provenance/relative-paths.ts";
import { editsOf } from "../store/edits.ts";
import type { EditRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import type { ReportedSession } from "./session.ts";

export type Namer = (absolute: string) => string;

export function pathNamer(store: Store, { session, root }: ReportedSession): Namer {
  const relative = relativeTo(
    store,
    root,
    store.all("SELECT DISTINCT kind, target FROM calls WHERE session_id = ? AND kind = 'edit'", session?.id),
    store.column("SELECT DISTINCT path FROM edits WHERE session_id = ?", session?.id),
  );
  const names = new Map<string, string>();
  return (absolute) => names.getOrInsertComputed(absolute, relative);
}

type Placed = Pick<EditRow, "checkout_id" | "path" | "from_path">;

function withNames<Row extends Placed>(store: Store, name: Namer, rows: Row[]): Row[] {
  const roots = new Map<number | null, string>();
  const rootOf = (id: number | null) => store.column<string>("SELECT root FROM checkouts WHERE id = ?", id)[0] ?? "/";
  return rows.map((row) => {
    const named = (path: string) => name(resolve(roots.getOrInsertComputed(row.checkout_id, rootOf), path));
    return { ...row, path: named(row.path), from_path: row.from_path && named(row.from_path) };
  });
}

export const namedEdits = (store: Store, session: SessionRow, name: Namer): EditRow[] =>
  withNames(store, name, editsOf(store, session.id));

/** The files that each prompt changed, without the text of its edits. */
export function namedFiles(store: Store, session: SessionRow, name: Namer) {
  const rows = store.all<Placed & Pick<EditRow, "prompt_id">>(
    `SELECT prompt_id, checkout_id, path, from_path FROM edits WHERE session_id = ? AND superseded_by IS NULL
     GROUP BY prompt_id, checkout_id, path ORDER BY min(at), path`,
    session.id,
  );
  return Map.groupBy(withNames(store, name, rows), (row) => row.prompt_id);
}
