import type { Runtime } from "../runtime/runtime.ts";

const PATIENCE_MS = 500;

/** Recovers the turns that hooks could not write down, for a caller that is about to rely on them. Drain first. */
export async function recoverMissed(runtime: Runtime): Promise<void> {
  if (!runtime.store.get("SELECT 1 FROM missed_events")) return;
  const [{ runKind }, { RECOVER }] = await Promise.all([import("./worker.ts"), import("./job-kinds.ts")]);
  await runKind(runtime, RECOVER, PATIENCE_MS);
}
