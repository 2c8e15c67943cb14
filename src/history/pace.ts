import { waitForLock } from "../capture/lock.ts";
import type { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";

const TRANSACTION_MS = 25;

/** A git hook that waits for the lock tries at most 25 ms apart for its first 128 ms, so it cannot miss such a pause. */
const HOLD_MS = 80;
const PAUSE_MS = 26;

let heldMs = 0;
let releasedAt = 0;

/** Does a long piece of writing in short transactions, with room between them for git hooks. `end` ends each. */
export function writeInSteps<Step>(
  store: Store,
  steps: ArrayLike<Step>,
  write: (step: Step) => void,
  end?: () => void,
): void {
  for (let next = 0; next < steps.length; ) {
    // A waiting hook has had its chance if the lock has been free for a good share of the time.
    heldMs = Math.max(0, heldMs - 2 * (performance.now() - releasedAt));
    if (heldMs >= HOLD_MS) {
      Bun.sleepSync(PAUSE_MS);
      heldMs = 0;
    }
    let start = 0;
    store.transaction(() => {
      start = performance.now();
      do write(steps[next++] as Step);
      while (next < steps.length && performance.now() - start < TRANSACTION_MS);
      end?.();
    });
    releasedAt = performance.now();
    heldMs += releasedAt - start;
  }
}

/** Waits for the worker, and keeps it from its jobs until the result is disposed of. */
export const pauseWorker = async (context: Context): Promise<Disposable> => ({
  [Symbol.dispose]: await waitForLock(context, "worker"),
});
