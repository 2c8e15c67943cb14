/** What becomes of an event when there is no room for it. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { knownVariables } from "../config/settings.ts";
import { type Envelope, inboxFolder } from "../runtime/post-event.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import { digestOf } from "../store/forgotten.ts";
import { storedText } from "../store/prompts.ts";
import type { Context } from "../system/context.ts";
import { readEvent, splitEvent, timeOf, waitingEvents } from "./inbox.ts";
import { readDelivery } from "./inbox-files.ts";
import { fingerprintOf, MADE_UP_KEY, type Missed, nameOf, parseMissed } from "./missed.ts";

/** The worker of each prompt and turn's end looks at so many, which is enough to reach back to the last worker's. */
const LATEST_EVENTS = 200;

const remove = (context: Context, name: string) => rmSync(join(inboxFolder(context), name), { force: true });

/** For when the store cannot be written. By the time that it can, recording may be on again, and would take these in. */
export function dropPrivateEvents(context: Context): void {
  const workspaces = new Workspaces(context);
  for (const name of waitingEvents(context).sort().slice(-LATEST_EVENTS)) {
    try {
      const [envelope, payload] = splitEvent(readEvent(context, name) ?? "");
      const { event, home } = readDelivery(workspaces, envelope, payload);
      if (!event || home.config.settings.enabled) continue;
      remove(context, name);
      noteMissed(context, envelope, payload);
    } catch {
      // It is not an assistant's, or makes no sense. The drain deals with both.
    }
  }
}

export function noteMissed(context: Context, envelope: Envelope, payload: string): void {
  const { at } = envelope;
  const waiting = waitingEvents(context);
  // What this hook managed to write of it.
  for (const name of waiting) if (name.startsWith(`${at}-${process.pid}-`)) remove(context, name);

  const { event, home } = readDelivery(new Workspaces(context), envelope, payload);
  if (!event?.sessionKey || event.assistant === "generic" || event.type === "session-start") return;
  const isPrompt = event.type === "prompt";
  if (!home.config.settings.enabled && !isPrompt) return;
  const type = isPrompt || event.type === "turn-end" || event.type === "session-end" ? event.type : "activity";
  const missed: Missed = {
    at,
    type: home.config.settings.enabled ? type : "private",
    assistant: event.assistant,
    sessionKey: event.sessionKey,
    turnKey: event.turnKey ?? (isPrompt ? MADE_UP_KEY + (event.sentAt ?? at) : undefined),
    digest: isPrompt ? digestOf(storedText(home.redact, event.text)) : 0,
    variables: fingerprintOf(knownVariables(envelope.variables)),
  };
  // Even names need room, and of a turn's activity only the latest matters.
  const previous = waiting
    .sort((a, b) => timeOf(a) - timeOf(b))
    .findLast((name) => parseMissed(name)?.sessionKey === missed.sessionKey);
  writeFileSync(join(inboxFolder(context), nameOf(missed)), "", { mode: 0o600 });
  if (previous && previous !== nameOf(missed) && !isPrompt && parseMissed(previous)?.type === "activity")
    remove(context, previous);
}
