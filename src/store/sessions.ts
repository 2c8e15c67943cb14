/** Writes `sessions`, and `visits`, which say where each worked. */

import { sep } from "node:path";
import type { Assistant } from "../model/assistant.ts";
import type { SessionOrigin, SessionRow } from "./rows.ts";
import type { Store } from "./store.ts";
export interface NewSession {
  key: string;
  assistant: Assistant;
  origin: SessionOrigin;
  cwd: string;
  at: number;
  transcriptPath?: string;
  model?: string;
}

/** Adds a session, or widens the time that a known one covers. */
export function touchSession(store: Store, session: NewSession): SessionRow {
  const { key, assistant, origin, cwd, at, transcriptPath, model } = session;
  return store.get<SessionRow>(
    `INSERT INTO sessions (key, assistant, origin, cwd, started_at, active_at, transcript_path, model)
     VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7)
     ON CONFLICT (key) DO UPDATE SET started_at = min(started_at, ?5), active_at = max(active_at, ?5),
       transcript_path = coalesce(?6, transcript_path), model = coalesce(?7, model)
     RETURNING *`,
    ...[key, assistant, origin, cwd, at, transcriptPath, model],
  ) as SessionRow;
}

/** Notes that a session worked in a checkout. True the first time. */
export function addVisit(store: Store, sessionId: number, checkoutId: number, at: number, branch?: string): boolean {
  const values = [sessionId, checkoutId, at, branch];
  const update = `UPDATE visits SET active_at = max(active_at, ?3), branch = coalesce(?4, branch)
    WHERE session_id = ?1 AND checkout_id = ?2`;
  if (store.run(update, ...values)) return false;
  store.run("INSERT INTO visits (session_id, checkout_id, active_at, branch) VALUES (?, ?, ?, ?)", ...values);
  return true;
}

/** An event shows that a session is live, under these settings. `idleMs` is how long it may then be silent. */
export function markLive(
  store: Store,
  id: number,
  live: { origin: SessionOrigin; variables: object; idleMs?: number; reopens: boolean },
): void {
  store.run(
    `UPDATE sessions SET variables = ?2, idle_at = active_at + ?3, origin = iif(origin = 'import', ?4, origin),
       ended_at = iif(?5, NULL, ended_at), end_reason = iif(?5, NULL, end_reason) WHERE id = ?1`,
    ...[id, JSON.stringify(live.variables), live.idleMs, live.origin, live.reopens],
  );
}

/** Says, with no event, that a session is still at work. False if it has ended. */
export function markActive(store: Store, id: number, at: number): boolean {
  const update =
    "UPDATE sessions SET idle_at = idle_at + ?2 - active_at, active_at = ?2 WHERE id = ?1 AND ended_at IS NULL";
  if (!store.run(update, id, at)) return false;
  store.run("UPDATE visits SET active_at = ?2 WHERE session_id = ?1", id, at);
  return true;
}

/** False if an event has come since the row was read. */
export const postponeIdle = (store: Store, { id, idle_at }: SessionRow, until: number): boolean =>
  store.run("UPDATE sessions SET idle_at = ? WHERE id = ? AND idle_at = ? AND ended_at IS NULL", until, id, idle_at) >
  0;

/** False if it had ended for good, or has been active since. */
export const markEnded = (store: Store, id: number, at: number, reason?: string): boolean =>
  store.run(
    `UPDATE sessions SET ended_at = ?2, end_reason = ?3
     WHERE id = ?1 AND (ended_at IS NULL OR end_reason = 'idle') AND active_at <= ?2`,
    ...[id, at, reason?.slice(0, 100)],
  ) > 0;

/** Widens a session to the times that its transcript covers. Only one that no hook saw ends with its transcript. */
export function markRead(store: Store, id: number, first: number, last: number, transcriptPath?: string): void {
  store.run(
    `UPDATE sessions SET started_at = min(started_at, ?2), transcript_path = coalesce(transcript_path, ?4),
       active_at = iif(origin = 'import', max(active_at, ?3), active_at),
       ended_at = iif(origin = 'import', max(active_at, ?3), ended_at) WHERE id = ?1`,
    ...[id, first, last, transcriptPath],
  );
  const latest = "(SELECT active_at FROM sessions WHERE id = ?1 AND origin = 'import')";
  store.run(`UPDATE visits SET active_at = coalesce(${latest}, active_at) WHERE session_id = ?1`, id);
}

export const markAutomated = (store: Store, key: string) =>
  store.run("UPDATE sessions SET automated = 1 WHERE key = ?", key);

export const setSessionModel = (store: Store, id: number, model: string) =>
  store.run("UPDATE sessions SET model = ? WHERE id = ?", model, id);

export const moveSessionFolders = (store: Store, checkoutId: number, from: string, to: string) =>
  store.run(
    `UPDATE sessions SET cwd = ?1 || substr(cwd, length(?2) + 1)
     WHERE instr(cwd || ?3, ?2 || ?3) = 1 AND id IN (SELECT session_id FROM visits WHERE checkout_id = ?4)`,
    ...[to, from, sep, checkoutId],
  );

export const dropVisitsWithoutEdits = (store: Store, id: number) =>
  store.run(
    "DELETE FROM visits WHERE session_id = ?1 AND checkout_id NOT IN (SELECT coalesce(checkout_id, 0) FROM edits WHERE session_id = ?1)",
    id,
  );

/** All that hangs on it goes too. */
export const deleteSession = (store: Store, key: string) => store.run("DELETE FROM sessions WHERE key = ?", key);

/** `title` is redacted already. It may quote any turn, so there is none once one is forgotten, here or in the session before. */
export const setSessionTitle = (store: Store, id: number, title: string) =>
  store.run(
    "UPDATE sessions SET title = ? WHERE id = ? AND NOT EXISTS (SELECT 1 FROM forgotten WHERE session_key IN (key, continues))",
    ...[title, id],
  );

/** Of a session, and of those that go on from it. */
export const clearTitles = (store: Store, id: number) =>
  store.run(
    "UPDATE sessions SET title = NULL WHERE id = ?1 OR continues = (SELECT key FROM sessions WHERE id = ?1)",
    id,
  );

/** Two sessions never go on from each other, though a fork that was read first may seem to have had their turns first. */
export const setContinues = (store: Store, id: number, key: string) =>
  store.run(
    `UPDATE sessions SET continues = ?2 WHERE id = ?1 AND continues IS NULL AND key != ?2
       AND key IS NOT (SELECT continues FROM sessions WHERE key = ?2)`,
    ...[id, key],
  );
