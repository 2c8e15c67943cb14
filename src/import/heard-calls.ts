/** Tells the calls in a transcript that a hook has reported from those that none has. */
import { onlyLooks } from "../assistants/profiles.ts";
import type { Call } from "../model/call.ts";
import type { CallRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { TRANSCRIPT_EDIT_CALL } from "./hook-records.ts";

/** The key of a call without edits that came from the transcript of a turn which hooks recorded. */
export const UNHEARD_CALL = `${TRANSCRIPT_EDIT_CALL} only`;

export type HeardCall = Pick<CallRow, "key" | "tool" | "kind" | "target">;

export const heardCalls = (store: Store, sessionId: number, promptId: number | undefined, since: number): HeardCall[] =>
  store.all(
    `SELECT key, tool, kind, target FROM calls INDEXED BY calls_by_session
     WHERE session_id = ? AND at >= ? AND prompt_id IS ? AND coalesce(key, '') NOT IN (?, ?)`,
    ...[sessionId, since, promptId, TRANSCRIPT_EDIT_CALL, UNHEARD_CALL],
  );

/** Not every assistant has keys, or one name for a tool. */
export const isAmong = (heard: HeardCall[], { tool, kind, target }: Call, key: string | undefined): boolean =>
  heard.some((row) => {
    if (key && key === row.key) return true;
    // A hook that hears of one tool that only looks has no matcher, and hears of them all.
    if (onlyLooks(tool) && onlyLooks(row.tool) && !(key && row.key)) return true;
    return row.kind === kind && (target ? row.target === target : row.tool.toLowerCase() === tool.toLowerCase());
  });

/** When the last of a session's turns to be over ended. */
export const lastTurnEnd = (store: Store, sessionId: number | undefined): number =>
  store.column<number>(
    "SELECT ended_at FROM spans WHERE session_id = ? AND ended_at IS NOT NULL ORDER BY started_at DESC, id DESC LIMIT 1",
    sessionId,
  )[0] ?? 0;
