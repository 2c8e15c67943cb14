/** Does the queued slow work, one process at a time, and exits. */
import { existsSync } from "node:fs";
import { inList } from "../store/sql.ts";
import { explainStoreError, Store, storePath } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { messageOf, messageWithHint } from "../system/failure.ts";
import { dataFolder } from "../system/folders.ts";
import { log } from "../system/log.ts";
import { HOUR, MINUTE } from "../text/format.ts";
import { drain } from "./drain.ts";
import { enforceCap } from "./inbox.ts";
import { JOB_KINDS, SCAN } from "./job-kinds.ts";
import type { JobKind, JobRow, Postponement } from "./jobs.ts";
import { tryLock, waitForLock } from "./lock.ts";
import type { Runtime } from "./runtime.ts";
import { tidy } from "./tidy.ts";

export interface Trouble {
  kind: string;
  reason: string;
  /** The session that the job is for, if it is for one. */
  session?: number;
  /** Otherwise the job is only waiting. */
  failed: boolean;
}

/** One pass over the queue. It tries each job once, so one that stays due cannot keep it going. */
interface Pass {
  runtime: Runtime;
  tried: Set<number>;
  troubles: Trouble[];
  /** Also try the jobs that threw, and are backing off. */
  eager: boolean;
}

const newPass = (runtime: Runtime, eager = false): Pass => ({ runtime, tried: new Set(), troubles: [], eager });

/** The body of the detached process. */
export async function runWorker(context: Context): Promise<void> {
  // `uninstall --purge` may have come between the hook and us.
  if (!existsSync(dataFolder(context))) return;
  try {
    enforceCap(context);
    const runtime = { context, store: new Store(context) };
    await work(runtime);
    await sleepUntilNeeded(runtime);
  } catch (error) {
    if (existsSync(dataFolder(context))) log(context, "error", "worker", messageOf(explainStoreError(context, error)));
  }
}

async function work(runtime: Runtime): Promise<void> {
  const pass = newPass(runtime);
  // Work that arrives just before the lock is let go has had its own worker turned away, so look once more.
  do {
    const release = tryLock(runtime.context, "worker");
    // What was dirty when a turn began must be noted now, even while the running worker waits on the network.
    if (!release) return runJobs(pass, [SCAN]);
    try {
      await runJobs(pass, JOB_KINDS);
      tidy(runtime);
    } finally {
      release();
    }
    drain(runtime);
  } while (nextJob(pass, JOB_KINDS));
}

/** Waits for a running worker, finishes all that is due, and returns what failed or is being held, leaving out other sessions' if one is named. */
export async function flush(runtime: Runtime, sessionId?: number): Promise<Trouble[]> {
  const pass = newPass(runtime, true);
  const release = await waitForLock(runtime.context, "worker");
  try {
    await runJobs(pass, JOB_KINDS);
    tidy(runtime);
  } finally {
    release();
  }
  return pass.troubles.filter(({ session = sessionId }) => sessionId === undefined || session === sessionId);
}

async function runJobs(pass: Pass, kinds: JobKind[]): Promise<void> {
  for (;;) {
    drain(pass.runtime);
    const next = nextJob(pass, kinds);
    if (!next) return;
    pass.tried.add(next.job.id);
    await runJob(pass, next.kind, next.job);
  }
}

function nextJob({ runtime: { context, store }, tried, eager }: Pass, kinds: JobKind[]) {
  const due = `SELECT * FROM jobs WHERE kind = ? AND (due_at <= ? OR (? AND attempts > 0))
    AND id NOT ${inList()} ORDER BY id LIMIT 1`;
  for (const kind of kinds) {
    const job = store.get<JobRow>(due, kind.name, context.now(), eager, JSON.stringify([...tried]));
    if (job) return { kind, job };
  }
  return undefined;
}

async function runJob({ runtime, troubles, tried }: Pass, kind: JobKind, job: JobRow): Promise<void> {
  const { context, store } = runtime;
  let attempts = 0;
  let postponed: Postponement | undefined;
  try {
    postponed = await (await kind.load())(runtime, JSON.parse(job.subject));
  } catch (error) {
    const reason = messageWithHint(error);
    log(context, "error", kind.name, reason);
    attempts = job.attempts + 1;
    postponed = { until: context.now() + Math.min(MINUTE * 2 ** job.attempts, 6 * HOUR), reason, failed: true };
  }
  if (!postponed) {
    store.run("DELETE FROM jobs WHERE id = ?", job.id);
    tried.delete(job.id);
    return;
  }
  const { until = 0, reason, failed = false } = postponed;
  store.run("UPDATE jobs SET due_at = ?, attempts = ?, trouble = ? WHERE id = ?", until, attempts, reason, job.id);
  if (reason || failed)
    troubles.push({ kind: kind.name, session: job.session_id ?? undefined, reason: reason ?? "it failed", failed });
}

/** There is no daemon. But where a kind of job has a deadline that no hook may come to meet, one process waits for it. */
async function sleepUntilNeeded(runtime: Runtime): Promise<void> {
  const { context } = runtime;
  const nextWake = async () => {
    const times = await Promise.all(JOB_KINDS.map((kind) => kind.wakeAt?.(runtime)));
    return Math.min(...times.map((time) => time ?? Infinity));
  };
  const release = Number.isFinite(await nextWake()) && tryLock(context, "sleeper");
  if (!release) return;
  for (let wake = await nextWake(); Number.isFinite(wake); wake = await nextWake()) {
    // Short naps notice a nearer deadline, a session that has ended by itself, and a data folder that is gone.
    await Bun.sleep(Math.min(Math.max(wake - context.now(), 200), 5000));
    if (!existsSync(storePath(context))) break;
    if (context.now() >= wake) await work(runtime);
  }
  release();
}
