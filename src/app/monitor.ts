/** A session for a tool that has no hooks: it lasts while a command runs, and scans the checkout whenever a file changes. */

import { watch } from "node:fs";
import { settingsInEnv } from "../config/variables.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Happening } from "../model/event.ts";
import { drain } from "../record/drain.ts";
import { recordEvent } from "../record/record-event.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { ensureCheckout } from "../store/checkouts.ts";
import { markActive } from "../store/sessions.ts";
import { markSpansActive } from "../store/spans.ts";
import type { Store } from "../store/store.ts";
import { messageOf } from "../system/failure.ts";
import { log } from "../system/log.ts";
import { MINUTE } from "../text/format.ts";
import { scanCheckout } from "./scan-job.ts";
import { flush } from "./worker.ts";

/** Long enough for a hook to report an edit of its own first. */
const SCAN_DELAY_MS = 500;
/** A busy checkout, as during a build, gets no more than one part in this many of a core. */
const SCAN_SHARE = 10;
/** File times come from a clock that can be this far behind. */
const CLOCK_TICK_MS = 10;

/** Undefined if recording is off. */
export async function startMonitor(runtime: Runtime, checkout: Checkout, message?: string) {
  const { context, store } = runtime;
  const sessionKey = crypto.randomUUID();
  const { variables } = settingsInEnv(context.env);
  const record = (happening: Happening) =>
    recordEvent(
      runtime,
      { ...happening, assistant: "generic", sessionKey },
      { at: context.now(), cwd: context.cwd, variables, origin: "monitor" },
    );
  const { session } = record(message ? { type: "prompt", text: message } : { type: "session-start" });
  if (!session) return undefined;

  const checkoutId = ensureCheckout(store, checkout);
  const report = (error: unknown) => log(context, "error", "monitor", messageOf(error));
  let pause = SCAN_DELAY_MS;
  const scan = async () => {
    const began = context.now();
    keepAlive(store, session.id, began);
    drain(runtime);
    await scanCheckout(runtime, { checkout: checkoutId });
    pause = Math.max(SCAN_DELAY_MS, (context.now() - began) * SCAN_SHARE);
  };
  await scan();
  await Bun.sleep(CLOCK_TICK_MS);

  let scanning = Promise.resolve();
  const inTurn = (step: () => void | Promise<void>) => (scanning = scanning.then(step).catch(report));
  let timer: Timer | undefined;
  // Whatever the watcher misses, the last scan finds.
  const watcher = watch(checkout.root, { recursive: true }, (_, name) => {
    if (name?.startsWith(".git/")) return;
    timer ??= setTimeout(() => {
      timer = undefined;
      inTurn(scan);
    }, pause);
  }).on("error", report);
  const idleMs =
    (store.column<number>("SELECT idle_at - active_at FROM sessions WHERE id = ?", session.id)[0] ?? 0) || Infinity;
  const beat = () => keepAlive(store, session.id, context.now());
  const heartbeat = setInterval(() => inTurn(beat), Math.min(MINUTE, idleMs / 2));

  return {
    /** Ends the session and finishes its work. */
    async stop() {
      watcher.close();
      clearTimeout(timer);
      clearInterval(heartbeat);
      await inTurn(scan);
      record({ type: "session-end", reason: "exit" });
      const troubles = await flush(runtime, session.id);
      const [files = 0] = store.column<number>(
        "SELECT count(DISTINCT path) FROM edits WHERE session_id = ?",
        session.id,
      );
      return { key: sessionKey, files, troubles };
    },
  };
}

/** No event comes from a monitored tool, so the monitor itself says that the session is neither quiet nor idle. */
function keepAlive(store: Store, sessionId: number, at: number): void {
  store.transaction(() => {
    if (markActive(store, sessionId, at)) markSpansActive(store, sessionId, at);
  });
}
