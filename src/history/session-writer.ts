import type { Checkout } from "../git/checkout.ts";
import { ensureCheckout } from "../store/checkouts.ts";
import { addVisit, type NewSession, touchSession } from "../store/record.ts";
import { sessionByKey } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";

export type PastSession = Omit<NewSession, "at" | "origin"> & { branch?: string; home?: Checkout };

/**
 * Keeps the row and the visits of a session that is being read from a file. The row is added with the first thing that
 * is written, so a fork that only repeats another session gets none. Call all of these in a transaction.
 */
export function sessionWriter(store: Store, session: PastSession) {
  let id = sessionByKey(store, session.key)?.id;
  let time: { first: number; last: number } | undefined;
  const visits = new Map<string, number>();

  function visit(checkout: Checkout | undefined): number | undefined {
    if (!checkout || !id || !time) return undefined;
    const known = visits.get(checkout.root);
    if (known) return known;
    const checkoutId = ensureCheckout(store, checkout);
    addVisit(store, id, checkoutId, time.last, checkout.root === session.home?.root ? session.branch : undefined);
    visits.set(checkout.root, checkoutId);
    return checkoutId;
  }

  return {
    visit,
    id: () => id,

    /** Notes that something from this time is being added to the session, and returns the session's id. */
    add(at: number): number {
      if (id && time) {
        time = { first: Math.min(time.first, at), last: Math.max(time.last, at) };
        return id;
      }
      time = { first: at, last: at };
      id ??= touchSession(store, { ...session, origin: "import", at }).id;
      visit(session.home);
      return id;
    },

    /** Ends a transaction's work. `imported` leaves the session to be matched to repositories and commits. */
    save(imported: boolean): void {
      if (!time) return;
      store.run(
        `UPDATE sessions SET started_at = min(started_at, ?2), transcript_path = coalesce(transcript_path, ?4),
           active_at = iif(origin = 'import', max(active_at, ?3), active_at),
           ended_at = iif(origin = 'import', max(active_at, ?3), ended_at) WHERE id = ?1`,
        ...[id, time.first, time.last, session.transcriptPath],
      );
      const latest = "(SELECT active_at FROM sessions WHERE id = ?1 AND origin = 'import')";
      store.run(`UPDATE visits SET active_at = coalesce(${latest}, active_at) WHERE session_id = ?1`, id);
      if (imported) store.run("INSERT OR IGNORE INTO unmatched VALUES (?)", id);
    },
  };
}
