/** What hooks have recorded of a session, so that its transcript adds only what they missed. */

import type { Work } from "../store/calls.ts";
import type { PreparedEdit } from "../store/edits.ts";
import { addEdit, supersedeEdit } from "../store/edits.ts";
import type { EditRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { changedLines } from "../text/lines.ts";

export interface HookRecords {
  /** Hooks saw the session from this time on. Infinite if they never did. */
  since: number;
  /** Later than this, the hooks' own account may still be on its way. */
  until: number;
  callKeys: Set<string>;
}

/** The key of a call for which no hook fired, and which was added to a turn that hooks recorded. */
export const TRANSCRIPT_EDIT_CALL = "transcript";

export function hookRecordsOf(store: Store, session: SessionRow | undefined): HookRecords {
  const [since] = store.column<number | null>("SELECT min(started_at) FROM spans WHERE session_id = ?", session?.id);
  if (!session || !since) return { since: Infinity, until: Infinity, callKeys: new Set() };
  const keys = store.column<string>("SELECT key FROM calls WHERE session_id = ? AND key IS NOT NULL", session.id);
  return { since, until: session.active_at, callKeys: new Set(keys) };
}

export const hasSpan = (store: Store, promptId: number): boolean =>
  store.get("SELECT 1 FROM spans WHERE prompt_id = ?", promptId) !== undefined;

/** The span in which hooks saw the session at work at a time, if they did. */
export const spanAt = (store: Store, sessionId: number | undefined, at: number) =>
  store.get<{ prompt_id: number | null; started_at: number }>(
    `SELECT prompt_id, started_at FROM spans WHERE session_id = ?1 AND started_at <= ?2 AND active_at >= ?2
     ORDER BY started_at DESC LIMIT 1`,
    ...[sessionId, at],
  );

/** Not every assistant gives its calls an id, so any hook's edit of the file since the turn began counts as this one. */
export const hookSawEdit = (store: Store, sessionId: number, since: number, path: string): boolean =>
  store.get(
    `SELECT 1 FROM edits WHERE session_id = ?1 AND (path = ?2 OR from_path = ?2) AND at >= ?3 AND evidence = 'exact'
       AND NOT EXISTS (SELECT 1 FROM calls WHERE session_id = ?1 AND calls.at = edits.at AND key = ?4)`,
    ...[sessionId, path, since, TRANSCRIPT_EDIT_CALL],
  ) !== undefined;

/** Adds an edit that fired no hook. If a scan noticed the change, the edit takes its place and its state. */
export function addTranscriptEdit(store: Store, work: Work & { checkoutId?: number }, edit: PreparedEdit): void {
  const earlier = store.all<EditRow>(
    "SELECT * FROM edits WHERE session_id = ? AND path = ? AND checkout_id = ? AND prompt_id IS ? AND superseded_by IS NULL ORDER BY open DESC",
    ...[work.sessionId, edit.path, work.checkoutId, work.promptId],
  );
  const open = work.checkoutId !== undefined && earlier[0]?.open !== 0;
  const added = addEdit(
    store,
    { ...work, evidence: "exact", open, commitId: earlier[0]?.commit_id ?? undefined },
    edit,
  );

  const exact = [edit, ...earlier.filter(({ evidence }) => evidence === "exact")];
  const written = new Set(exact.flatMap(({ after }) => after?.split("\n").map((line) => line.trim()) ?? []));
  for (const { id, evidence, before, after } of earlier.filter(({ evidence }) => evidence !== "exact")) {
    const { added: lines } = changedLines(before ?? "", after ?? "", (line) => line.trim());
    // A shell command may have added more to the same file.
    const explained = evidence === "indirect" || lines.every((line) => written.has(line));
    if (explained) supersedeEdit(store, id, added);
  }
}
