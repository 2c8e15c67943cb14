import type { JobRunner } from "../runtime/queue.ts";
import type { Store } from "./store.ts";
import { INDEXES } from "../search/search-index.ts";

const RETRY_MS = 20;
const PATIENCE_MS = 3000;

/**
 * Deleting a row leaves its text in the index's older segments, in free space and in the write-ahead log. This rewrites
 * all three. False if another process's reading kept the log from being emptied.
 */
export function scrub(store: Store): boolean {
  for (const index of INDEXES) store.run(`INSERT INTO ${index} (${index}) VALUES ('optimize')`);
  store.run("VACUUM");
  for (let waited = 0; store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy; waited += RETRY_MS) {
    if (waited >= PATIENCE_MS) return false;
    Bun.sleepSync(RETRY_MS);
  }
  store.run("DELETE FROM jobs WHERE kind = 'scrub'");
  return true;
}

/** Finishes a `forget` that was killed or kept waiting. */
export const scrubJob: JobRunner = async ({ store }) =>
  scrub(store) ? undefined : { reason: "another program is reading the store", failed: true };
