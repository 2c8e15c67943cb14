import type { Store } from "./store.ts";

const TRANSACTION_MS = 25;

/** Whoever waits for the lock tries every millisecond, and so cannot miss a pause this long. */
const PAUSE_MS = 3;

/** When the lock was last let go, and when it was taken after the last such pause. */
let releasedAt = 0;
let heldSince = 0;

/** Does a long piece of writing in short transactions, with room between them for git hooks. `end` ends each. */
export function writeInSteps<Step>(
  store: Store,
  steps: ArrayLike<Step>,
  write: (step: Step) => void,
  end?: () => void,
): void {
  for (let next = 0; next < steps.length; ) {
    const now = performance.now();
    const pauseLeft = releasedAt + PAUSE_MS - now;
    if (pauseLeft <= 0 || now - heldSince >= TRANSACTION_MS) {
      if (pauseLeft > 0) Bun.sleepSync(Math.ceil(pauseLeft));
      heldSince = performance.now();
    }
    store.transaction(() => {
      const start = performance.now();
      do write(steps[next++] as Step);
      while (next < steps.length && performance.now() - start < TRANSACTION_MS);
      end?.();
    });
    releasedAt = performance.now();
  }
}
