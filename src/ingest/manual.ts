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
      if (held) postponeJob(runtime, job, held);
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
  const held = jobsOf(store, "ingest", sessionId)
    .filter((job) => job.trouble)
    .map((job) => ({ ...job, number: null, state: "held", attempts: 0 }));
  return [...unsentParts(store, sessionId), ...held].map((each) => ({
    session_id: sessionById(store, each.session_id ?? 0)?.key ?? "",
    part: each.number,
    state: each.state,
    attempts: each.attempts,
    next_try: each.state === "waiting" && each.due_at > context.now() ? localTime(each.due_at) : null,
    error: each.trouble,
  }));
}

export const sentSessions = (store: Store): number =>
  store.column<number>("SELECT count(DISTINCT session_id) FROM ingest_parts WHERE state = 'sent'")[0] ?? 0;
