/** The queue of slow work. Jobs are rows, so those of a killed worker are picked up by the next. */
import type { Store } from "../store/store.ts";
import type { Runtime } from "./runtime.ts";

/**
 * What can call for work, and the subject that each gives:
 * - `prompt`, `turn-end`, `session-end`: `session`
 * - `visit`, when a session first touches a checkout: `session`, `checkout`
 * - `commit`: `checkout`, `commit`; again when a turn ends, for each commit that it made, as its shell edits are then known
 * - `rewrite`, after an amend or a rebase: `checkout`, `rewrites`
 */
export type Moment = "prompt" | "turn-end" | "session-end" | "visit" | "commit" | "rewrite";

export interface Subject {
  /** Row ids. */
  session?: number;
  checkout?: number;
  commit?: string;
  /** Old and new commit ids. Squashed commits share a new one. */
  rewrites?: [string, string][];
  /** The settings in a git hook's environment, for `withEventVariables`. */
  variables?: Record<string, string>;
  /** Whatever else a job that queues another needs to pass on. */
  detail?: string;
}

/** Returned by a job that is not finished, but has not failed either. */
export interface Postponement {
  /** Absent to try again in the next worker or `flush`. */
  until?: number;
  /** Shown by `status`. */
  reason?: string;
  /** Makes `flush` exit 1, as throwing would, while leaving the job to choose when it is tried again. */
  failed?: boolean;
  /** `flush` does not wait for `until`. */
  flushRetries?: boolean;
}

/** Jobs must be safe to run twice. One that throws is logged, shown by `status` and tried again later, and by `flush`. */
export type JobRunner = (runtime: Runtime, subject: Subject) => Promise<Postponement | undefined>;

export interface JobKind {
  /** Stored with each job, and shown to users. */
  name: string;
  on: Moment[];
  /** A moment after which a job that is still waiting for the same subject is no longer needed. */
  droppedOn?: Moment;
  /** Every hook that drains loads the list of kinds, so the code is loaded apart. */
  load: () => Promise<JobRunner>;
  /** When a process should stay to wake up for this kind's sake. Asked once the worker has nothing left to do. */
  wakeAt?: (runtime: Runtime) => Promise<number | undefined>;
}

export interface JobRow {
  id: number;
  kind: string;
  subject: string;
  session_id: number | null;
  checkout_id: number | null;
  due_at: number;
  attempts: number;
  trouble: string | null;
}

/** Queues a job in place of any just like it. The new row has a new id, so a run that is under way does not finish it. */
export function enqueue(store: Store, kind: string, subject: Subject, dueAt = 0): void {
  store.run(
    "INSERT OR REPLACE INTO jobs (kind, subject, session_id, checkout_id, due_at) VALUES (?, ?, ?, ?, ?)",
    ...[kind, JSON.stringify(subject), subject.session, subject.checkout, dueAt],
  );
}

/** Jobs that have failed or are being held. */
export const troubledJobs = (store: Store): JobRow[] =>
  store.all("SELECT * FROM jobs WHERE trouble IS NOT NULL ORDER BY id");
