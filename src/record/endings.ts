/** Ends sessions. */

import { announce, requestScan } from "../runtime/queue.ts";
import { visitedCheckouts } from "../store/checkouts.ts";
import { markEnded } from "../store/sessions.ts";
import { endSpans } from "../store/spans.ts";
import type { Store } from "../store/store.ts";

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
  if (!markEnded(store, sessionId, at, reason)) return;
  endSpans(store, sessionId, at, stopped);
  scanVisited(store, sessionId);
  announce(store, "session-end", { session: sessionId });
}
