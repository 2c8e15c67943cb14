/** Ends sessions. */
import { visitedCheckouts } from "../store/checkouts.ts";
import type { SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { announce, requestScan } from "./job-kinds.ts";
import { endSpans } from "./spans.ts";

export function scanVisited(store: Store, sessionId: number): void {
  for (const checkoutId of visitedCheckouts(store, sessionId)) requestScan(store, checkoutId);
}

/** `stopped` says that the assistant was at work until now. */
export function endSession(
  store: Store,
  sessionId: number,
  at: number,
  reason: string | undefined,
  stopped: boolean,
): void {
  const end = `UPDATE sessions SET ended_at = ?2, end_reason = ?3
    WHERE id = ?1 AND (ended_at IS NULL OR end_reason = 'idle') AND active_at <= ?2`;
  if (!store.run(end, sessionId, at, reason?.slice(0, 100))) return;
  endSpans(store, sessionId, at, stopped);
  scanVisited(store, sessionId);
  announce(store, "session-end", { session: sessionId });
}

/** Ends the sessions whose assistant was closed or killed without saying so. */
export function endIdleSessions(store: Store, now: number): void {
  store.transaction(() => {
    const idle = store.all<SessionRow>("SELECT id, idle_at FROM sessions WHERE ended_at IS NULL AND idle_at <= ?", now);
    for (const { id, idle_at } of idle) endSession(store, id, idle_at as number, "idle", false);
  });
}
