/** Keeps an event that arrives twice from being stored twice. */

import { PROFILES } from "../assistants/profiles.ts";
import type { Event } from "../model/event.ts";
import { firstReceipt, renewReceipt } from "../store/receipts.ts";
import type { Store } from "../store/store.ts";

/** Two hooks for one event start within milliseconds of each other, or one after the other. */
const ECHO_MS = 1000;

/** What an event says, leaving out what differs between two hooks' accounts of it. */
export function contentDigest(event: Event): string {
  const { call, input } = event.type === "call" ? event : {};
  const content = call
    ? [call.kind === "other" ? [call.tool.toLowerCase(), input] : call.kind, call.target, call.edits]
    : [event.type, "text" in event && event.text];
  return Bun.hash(JSON.stringify(content)).toString(36);
}

/** Whether a prompt or a call has been recorded already. Other events do no harm twice. */
export function isEcho(store: Store, sessionId: number, event: Event, content: string, at: number): boolean {
  if (event.type !== "prompt" && event.type !== "call") return false;
  if (event.type === "call" && hasTwin(store, sessionId, event, at)) return true;
  const key = event.type === "call" ? event.callKey : event.turnKey;
  const digest = `${sessionId}:${content}`;
  if (key !== undefined) return !firstReceipt(store, `${digest}:${key}`, at);
  if (event.sentAt !== undefined && !firstReceipt(store, `${digest}@${event.sentAt}`, at)) return true;

  // With no id, the same words are an echo only if they come at once, with no end of a turn in between, nor for a prompt any call.
  const lastEnded = "SELECT max(ended_at) FROM spans WHERE session_id = ? AND stopped";
  const lastCall =
    event.type === "prompt" && store.column("SELECT max(at) FROM calls WHERE session_id = ?", sessionId)[0];
  const recent = `${digest}~${store.column(lastEnded, sessionId)[0]}~${lastCall}`;
  const time = event.sentAt ?? at;
  const [previous] = store.column<number>("SELECT at FROM receipts WHERE digest = ?", recent);
  if (previous !== undefined && Math.abs(time - previous) < ECHO_MS) return true;
  renewReceipt(store, recent, time);
  return false;
}

/** Whether the call was just recorded in its other form. */
function hasTwin(store: Store, sessionId: number, event: Event & { type: "call" }, at: number): boolean {
  const { call, callKey, assistant } = event;
  if (!PROFILES[assistant].reportsCallsTwice) return false;
  const twin = `SELECT 1 FROM calls WHERE session_id = ? AND at > ? AND kind = ? AND target = ? AND (key IS NULL) = ?`;
  return store.get(twin, sessionId, at - ECHO_MS, call.kind, call.target, callKey !== undefined) !== undefined;
}
