import { Database } from "bun:sqlite";
import { join } from "node:path";
import { isBusy } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { dataFolder } from "../system/folders.ts";

/**
 * Takes a lock that the system releases if this process dies, and returns the function that releases it sooner.
 * Undefined if another process holds it. SQLite's file lock is the one such lock that Bun has on every platform.
 */
export function tryLock(context: Context, name: string): (() => void) | undefined {
  const file = new Database(join(dataFolder(context), `${name}.lock`));
  try {
    // IMMEDIATE always has one winner; two tries for EXCLUSIVE can each make the other fail.
    file.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return () => file.close();
  } catch (error) {
    file.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export async function waitForLock(context: Context, name: string): Promise<() => void> {
  for (let pause = 2; ; pause = Math.min(pause * 1.5, 50)) {
    const release = tryLock(context, name);
    if (release) return release;
    await Bun.sleep(pause);
  }
}

/**
 * Waits for a lock, unless another process is waiting already. That one starts later than now, so it will find
 * whatever this one came to do, and at most two are ever alive for one lock.
 */
export async function lockUnlessAwaited(context: Context, name: string): Promise<(() => void) | undefined> {
  const free = tryLock(context, name);
  if (free) return free;
  const leaveQueue = tryLock(context, `${name}-next`);
  return leaveQueue && waitForLock(context, name).finally(leaveQueue);
}

export async function whileLocked<Result>(context: Context, name: string, work: () => Result | Promise<Result>) {
  using _ = { [Symbol.dispose]: await waitForLock(context, name) };
  return await work();
}

/** Waits for the worker, and keeps it from its jobs until the result is disposed of. */
export const pauseWorker = async (context: Context): Promise<Disposable> => ({
  [Symbol.dispose]: await waitForLock(context, "worker"),
});
