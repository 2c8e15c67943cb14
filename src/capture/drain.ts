import { waitingEvents } from "./inbox.ts";
import type { Runtime } from "./runtime.ts";

/**
 * Brings the store up to date with the inbox and the clock. False if `deadline` passed with events still waiting.
 * Usually the worker has left nothing to do, so the code that does it is loaded only when there is.
 */
export function drain(runtime: Runtime, deadline = Infinity): boolean {
  const { context, store } = runtime;
  const names = waitingEvents(context);
  if (names.length) {
    const { takeFiles }: typeof import("./intake.ts") = require("./intake.ts");
    if (!takeFiles(runtime, names, deadline)) return false;
  }
  if (store.get("SELECT 1 FROM sessions WHERE ended_at IS NULL AND idle_at <= ?", context.now())) {
    const { endIdleSessions }: typeof import("./endings.ts") = require("./endings.ts");
    endIdleSessions(store, context.now());
  }
  return true;
}
