import type { Store } from "./store.ts";

/**
 * The latest reading of the clock that the store holds, if that is later than `now`, which shows that the clock has been
 * set back. An imported session's times may be another machine's.
 */
export const timeAhead = (store: Store, now: number): number | undefined =>
  store.column<number | null>(
    `SELECT max(at) FROM (SELECT active_at AS at FROM sessions WHERE active_at > ?1 AND origin != 'import'
       UNION ALL SELECT postponed_at FROM jobs WHERE postponed_at > ?1)`,
    now,
  )[0] ?? undefined;
