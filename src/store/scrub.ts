import { INDEXES, unindexStale } from "./search-entries.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 20;
const PATIENCE_MS = 3000;

/**
 * Deleting a row leaves its text in the index's older segments, in free space and in the write-ahead log. This rewrites
 * all three. False if another process's reading kept the log from being emptied.
 */
export function scrub(store: Store): boolean {
  unindexStale(store);
  for (const index of INDEXES) store.run(`INSERT INTO ${index} (${index}) VALUES ('optimize')`);
  store.run("VACUUM");
  for (let waited = 0; store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy; waited += RETRY_MS) {
    if (waited >= PATIENCE_MS) return false;
    Bun.sleepSync(RETRY_MS);
  }
  return true;
}
