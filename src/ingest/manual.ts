/** What a person can ask of ingest. */

import { loadConfig } from "../config/load.ts";
import { findCheckout } from "../git/checkout.ts";
import { waitForLock } from "../runtime/lock.ts";
import { startWorker } from "../runtime/post-event.ts";
import { dropJobs, enqueue, finishJob, jobsOf, postponeJob } from "../runtime/queue.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionById } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { localTime } from "../text/format.ts";
import { prepareSession } from "./background.ts";
import { type Delivery, deliver } from "./deliver.ts";
import { type PlanOptions, planSession } from "./plan.ts";
import { policyFor, whyOff } from "./policy.ts";
import { discardUnsent, logOutcome, saveParts, unsentParts } from "./queue.ts";

/** What would go if the session were sent now, under this process's settings. */
export async function preview(runtime: Runtime, session: SessionRow, options: PlanOptions) {
  const policy = policyFor(runtime, session);
  if (!policy) throw whyOff(loadConfig(runtime.context, findCheckout(session.cwd)).settings);
  return { session, destination: policy.destination, ...(await planSession(runtime, session, policy, options)) };
}

export const sendSession = (runtime: Runtime, session: SessionRow, options: PlanOptions) =>
  asWorker(runtime, async () => {
    const { context, store } = runtime;
    const { destination, heading, skip, parts } = await preview(runtime, session, options);
    if (skip) logOutcome(context, heading, `skipped:${skip.code} (${skip.reason})`);
    else saveParts(store, session.id, destination.fingerprint, parts);
    if (skip && skip.code !== "nothing_new") return { skip, delivery: { sent: 0 } as Delivery };
    dropJobs(store, "ingest", session.id);
    return { delivery: await deliver(runtime, { now: true, sessionId: session.id }) };
  });

/** Sends at once all that is waiting, refused or exhausted, of one session or of all. */
export const retry = (runtime: Runtime, sessionId?: number): Promise<Delivery> =>
  asWorker(runtime, async () => {
    const { store } = runtime;
    for (const job of jobsOf(store, "ingest", sessionId)) {
      const held = await prepareSession(runtime, JSON.parse(job.subject)).catch((error) => {
        if (error instanceof Failure) return { reason: error.message };
        throw error;
      });
      if (held) postponeJob(store, job, held, runtime.context.now());
      else finishJob(store, job);
    }
    return deliver(runtime, { now: true, sessionId });
  });

export const discard = (runtime: Runtime, sessionId?: number): Promise<number> =>
  asWorker(runtime, async () => discardUnsent(runtime.store, sessionId));

/** Does something in the worker's place, then starts one for the retries and for whatever was turned away meanwhile. */
async function asWorker<Result>({ context, store }: Runtime, work: () => Promise<Result>): Promise<Result> {
  const release = await waitForLock(context, "worker");
  try {
    return await work();
  } finally {
    if (unsentParts(store).length) enqueue(store, "ingest-send", {});
    else dropJobs(store, "ingest-send");
    release();
    startWorker(context);
  }
}

/** All that has not been sent: parts, and sessions that are held before they have any. */
export function backlog({ context, store }: Runtime, sessionId?: number) {
  const keyOf = (id: number | null) => sessionById(store, id ?? 0)?.key ?? "";
  const held = jobsOf(store, "ingest", sessionId).filter((job) => job.trouble);
  return [
    ...unsentParts(store, sessionId).map((part) => ({
      session_id: keyOf(part.session_id),
      part: part.number as string | null,
      state: part.state as string,
      attempts: part.attempts,
      next_try: part.state === "waiting" && part.due_at > context.now() ? localTime(part.due_at) : null,
      error: part.trouble,
    })),
    ...held.map((job) => ({
      session_id: keyOf(job.session_id),
      part: null,
      state: "held",
      attempts: 0,
      next_try: null,
      error: job.trouble,
    })),
  ];
}

export const sentSessions = (store: Store): number =>
  store.column<number>("SELECT count(DISTINCT session_id) FROM ingest_parts WHERE state = 'sent'")[0] ?? 0;
