import { attributionJobs } from "../attribution/jobs.ts";
import { historyJobs, RECOVER } from "../history/jobs.ts";
import { ingestJobs } from "../ingest/jobs.ts";
import { setupJobs } from "../setup/jobs.ts";
import type { Store } from "../store/store.ts";
import { talkJobs } from "../talk/jobs.ts";
import { enqueue, type JobKind, type Moment, type Subject } from "../runtime/queue.ts";

export const SCAN: JobKind = { name: "scan", on: [], load: async () => (await import("./scan-job.ts")).scanJob };

export const requestScan = (store: Store, checkout: number): void => enqueue(store, SCAN.name, { checkout });

/** Of the jobs that are due, the worker takes the kind that comes first here, so each may rely on those above it. */
export const JOB_KINDS: JobKind[] = [
  RECOVER,
  SCAN,
  ...setupJobs,
  ...historyJobs,
  ...attributionJobs,
  ...talkJobs,
  ...ingestJobs,
];

/** Queues every kind of job that a moment calls for. */
export function announce(store: Store, moment: Moment, subject: Subject): void {
  for (const kind of JOB_KINDS) {
    if (kind.on.includes(moment)) enqueue(store, kind.name, subject);
    if (kind.droppedOn === moment)
      store.run("DELETE FROM jobs WHERE kind = ? AND subject = ?", kind.name, JSON.stringify(subject));
  }
}
