/** What a hook does with an event that it could not write down. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { knownVariables } from "../config/settings.ts";
import { digestOf } from "../history/forgotten.ts";
import { storedText } from "../store/record.ts";
import type { Context } from "../system/context.ts";
import { timeOf, waitingEvents } from "./inbox.ts";
import { readDelivery } from "./intake.ts";
import { fingerprintOf, MADE_UP_KEY, type Missed, nameOf, parseMissed } from "./missed.ts";
import { Places } from "./places.ts";
import { type Envelope, inboxFolder } from "./post.ts";

export function noteMissed(context: Context, envelope: Envelope, payload: string): void {
  const { at } = envelope;
  const remove = (name: string) => rmSync(join(inboxFolder(context), name), { force: true });
  const waiting = waitingEvents(context);
  waiting.filter((name) => name.startsWith(`${at}-${process.pid}-`)).forEach(remove);

  const { event, home } = readDelivery(new Places(context), envelope, payload);
  if (!event?.sessionKey || event.assistant === "generic" || event.type === "session-start") return;
  const isPrompt = event.type === "prompt";
  if (!home.settings.enabled && !isPrompt) return;
  const type = isPrompt || event.type === "turn-end" || event.type === "session-end" ? event.type : "activity";
  const missed: Missed = {
    at,
    type: home.settings.enabled ? type : "private",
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
    remove(previous);
}
