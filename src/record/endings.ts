/** Ends sessions. */
import { visitedCheckouts } from "../store/checkouts.ts";
import type { Store } from "../store/store.ts";
import { announce, requestScan } from "../app/job-kinds.ts";
import { endSpans } from "../store/spans.ts";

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
