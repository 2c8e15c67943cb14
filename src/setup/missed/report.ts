/** What `status` says of assistants whose sessions are being missed. */

import { SETUPS } from "../../assistants/setups.ts";
import type { Checkout } from "../../git/checkout.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { PENDING_MS } from "../../store/prompts.ts";
import { hookFaults, silenceHint } from "../check-hooks.ts";
import { heardAt, watchesOf } from "./watch.ts";

/** Counts the sessions since each assistant's last event here, so one that has been mended is no longer named. */
export function missedByAssistant(runtime: Runtime, checkout: Checkout) {
  const { context, store } = runtime;
  return watchesOf(runtime, checkout).flatMap((watch) => {
    const { name, receipt, hookFiles } = watch;
    const since = Math.max(heardAt(store, watch), receipt.since[name] ?? 0, context.now() - PENDING_MS);
    const taken = store.column<number>(
      `SELECT is_taken FROM missed_sessions LEFT JOIN sessions USING (key)
       WHERE root = ? AND missed_sessions.assistant = ? AND missed_sessions.active_at >= ?
         AND coalesce(origin = 'import', key NOT IN (SELECT session_key FROM forgotten))`,
      ...[checkout.root, name, since],
    );
    if (taken.length === 0) return [];
    const setup = SETUPS[name](context);
    const [fault] = hookFaults(setup, receipt, checkout, hookFiles);
    return {
      assistant: name,
      sessions: taken.length,
      taken_in: taken.filter(Boolean).length,
      hint: fault ? `${fault.message.replace(/^its/, "Its")}. ${fault.hint}` : silenceHint(setup, receipt),
    };
  });
}
