import type { Checkout } from "../git/checkout.ts";
import { addTo, type BilledUsage } from "../model/billing.ts";
import { ensureCheckout } from "../store/checkouts.ts";
import { addUsages, type DatedUsage } from "../store/daily-totals.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import { addVisit, markRead, type NewSession, setSessionModel, touchSession } from "../store/sessions.ts";
import { MINUTE } from "../text/format.ts";
import type { ImportRun } from "./run.ts";

export type PastSession = Omit<NewSession, "at" | "origin"> & { branch?: string; home?: Checkout };

/** In no time zone does a day begin in the middle of a quarter of an hour. */
const quarterOf = (at: number): number => Math.floor(at / (15 * MINUTE));

const isPricedAlike = (sum: DatedUsage, at: number, model: string | undefined, { context, mode }: BilledUsage) =>
  quarterOf(sum.at) === quarterOf(at) &&
  sum.model === model &&
  sum.usage.context === context &&
  sum.usage.mode === mode;

/**
 * Keeps the row and the visits of a session that is being read from a file. The row is added with the first thing that
 * is written, so a fork that only repeats another session gets none. Call all of these in a transaction.
 */
export function sessionWriter({ store, seen, tally }: ImportRun, session: PastSession) {
  let id = sessionByKey(store, session.key)?.id;
  let time: { first: number; last: number } | undefined;
  let latestModel: string | undefined;
  const visits = new Map<string, number>();
  const unsaved = new Map<number | undefined, DatedUsage[]>();

  function visit(checkout: Checkout | undefined): number | undefined {
    if (!checkout || !id || !time) return undefined;
    const known = visits.get(checkout.root);
    if (known) return known;
    const checkoutId = ensureCheckout(store, checkout);
    addVisit(store, id, checkoutId, time.last, checkout.root === session.home?.root ? session.branch : undefined);
    visits.set(checkout.root, checkoutId);
    return checkoutId;
  }

  /** Notes that something from this time is being added to the session, and returns the session's id. */
  function add(at: number): number {
    const isFirst = !time;
    time = { first: Math.min(time?.first ?? at, at), last: Math.max(time?.last ?? at, at) };
    id ??= touchSession(store, { ...session, origin: "import", at }).id;
    if (isFirst) visit(session.home);
    tally.sessions.add(id);
    return id;
  }

  return {
    add,
    visit,
    id: () => id,

    setModel(model: string): void {
      if (id && model !== latestModel) setSessionModel(store, id, model);
      latestModel = model;
    },

    /** Keeps `usage`, and may add to it. */
    addUsage(at: number, model: string | undefined, usage: BilledUsage, turn?: number): void {
      add(at);
      const promptId = usage.sumOf === "session" ? undefined : turn;
      const alike = unsaved.getOrInsertComputed(promptId, () => []);
      const sum = alike.find((each) => isPricedAlike(each, at, model, usage))?.usage;
      if (sum) addTo(sum, usage);
      else alike.push({ at, model, usage, promptId });
    },

    /** Ends a transaction's work. `imported` leaves the session to be matched to repositories and commits. */
    save(imported: boolean): void {
      seen.save();
      if (!id || !time) return;
      addUsages(store, id, [...unsaved.values()].flat());
      unsaved.clear();
      markRead(store, id, time.first, time.last, session.transcriptPath);
      if (imported) store.run("INSERT OR IGNORE INTO unmatched VALUES (?)", id);
    },
  };
}
