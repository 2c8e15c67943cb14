/** Some assistants' subagents report under an id of their own, with nothing of the session that they work for. */

import { ancestorOf } from "../assistants/events.ts";
import { PROFILES } from "../assistants/profiles.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Assistant } from "../model/assistant.ts";
import { asSubagentEvent, type Event } from "../model/event.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { onlyRunningSession, sessionByKey } from "../store/find-sessions.ts";

/** The event as its session should hear it, or undefined if it says nothing of that. Call it in a transaction. */
export function placeEvent(runtime: Runtime, event: Event, checkout?: Checkout): Event | undefined {
  const { store } = runtime;
  const { assistant, sessionKey: key, type, transcriptPath } = event;
  if (!PROFILES[assistant].hidesSubagents || !key || event.fromSubagent || sessionByKey(store, key)) return event;
  const mayBeOwn = type === "session-start" || type === "prompt" || transcriptPath !== undefined;
  const parent = parentOf(runtime, assistant, key, mayBeOwn ? undefined : checkout);
  if (!parent) return event;
  store.run("INSERT OR IGNORE INTO subagents SELECT ?, id FROM sessions WHERE key = ?", key, parent);
  return asSubagentEvent({ ...event, sessionKey: parent, turnKey: undefined });
}

/**
 * The key of the session that a subagent works for. The assistant may not have filed a new one yet. It is then taken to
 * work for the turn that is running in `checkout`, if there is only one.
 */
export function parentOf(
  { context, store }: Pick<Runtime, "context" | "store">,
  assistant: Assistant,
  key: string,
  checkout?: Checkout,
): string | undefined {
  if (!PROFILES[assistant].hidesSubagents) return undefined;
  const noted = "SELECT sessions.key FROM subagents JOIN sessions ON id = session_id WHERE subagents.key = ?";
  const filed = store.column<string>(noted, key)[0] ?? ancestorOf(context, assistant, key);
  if (filed) return filed === key ? undefined : filed;
  return checkout && onlyRunningSession(store, [assistant], checkout.root)?.key;
}
