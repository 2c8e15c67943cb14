import { findCheckout } from "../git/checkout.ts";
import { drain } from "../record/drain.ts";
import { startWorker } from "../runtime/post-event.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { followMove } from "../store/checkouts.ts";
import { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { isSandboxed } from "../system/sandbox.ts";
import { planJobs } from "./job-kinds.ts";
import { recoverMissed } from "./recover-now.ts";

/** Opens the store and brings it up to date. In a sandbox, a caller that `onlyReads` is given a copy. */
export async function openRuntime(context: Context, onlyReads = false): Promise<Runtime> {
  if (onlyReads && isSandboxed(context)) return copiedRuntime(context);
  const runtime = { context, store: new Store(context) };
  const checkout = findCheckout(context.cwd);
  if (checkout) followMove(runtime.store, checkout);
  refresh(runtime);
  await recoverMissed(runtime);
  return runtime;
}

/** For a process that cannot write to the store. What it works out is thrown away, and worked out again outside. */
export function copiedRuntime(context: Context): Runtime {
  const { readWaiting }: typeof import("../record/waiting.ts") = require("../record/waiting.ts");
  const { wholeCopy }: typeof import("../store/read-only.ts") = require("../store/read-only.ts");
  const checkout = findCheckout(context.cwd);
  const waiting = readWaiting(context, checkout);
  const store = wholeCopy(context);
  if (checkout) followMove(store, checkout);
  waiting.recordIn(store);
  planJobs({ context, store });
  return { context, store };
}

/** Drains the inbox. With no daemon, this is also when timed work is noticed, and a worker started for it. */
export function refresh(runtime: Runtime): void {
  drain(runtime);
  planJobs(runtime);
  // A job that is being held has no deadline, and waits for a worker that starts for some other reason.
  const due = "SELECT 1 FROM jobs WHERE due_at <= ? AND (due_at > 0 OR trouble IS NULL) LIMIT 1";
  if (runtime.store.get(due, runtime.context.now())) startWorker(runtime.context);
}
