/** Turns a hook's payload into an event. */

import type { Settings } from "../config/settings.ts";
import { ASSISTANT_NAMES, type Assistant } from "../model/assistant.ts";
import type { Event } from "../model/event.ts";
import { Failure } from "../system/failure.ts";
import { events as claude } from "./claude/events.ts";
import { events as cline } from "./cline/events.ts";
import { events as codex } from "./codex/events.ts";
import { events as copilot } from "./copilot/events.ts";
import { events as cursor } from "./cursor/events.ts";
import { type Fields, list, number, text, word } from "./fields.ts";
import { events as gemini } from "./gemini/events.ts";
import { events as generic, verbOf } from "./generic/events.ts";
import { eventName, isIgnoredEvent } from "./hook-names.ts";
import { events as opencode } from "./opencode/events.ts";
import type { Readers } from "./payload.ts";
import { events as pi } from "./pi/events.ts";
import { PROFILES } from "./profiles.ts";
import { events as vscode } from "./vscode/events.ts";

const READERS: Record<Assistant, Readers> = {
  claude,
  codex,
  gemini,
  cursor,
  copilot,
  vscode,
  opencode,
  kilo: opencode,
  pi,
  cline,
  antigravity: {},
  generic,
};

export interface Delivery {
  /** As `eventName` gives it. */
  name: string;
  /** The assistant that the hook was set up for, which need not be the one that ran it. */
  from?: string;
  payload: Fields;
}

/** The folder that a payload says the assistant works in. */
export const payloadFolder = (payload: Fields): string | undefined =>
  word(payload.cwd) ?? word(list(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:\/)/i, "");

/** A subagent of Copilot CLI sends its events under a session id of its own. */
const parentOf = (payload: Fields): string | undefined => word(payload.parent_agent_id ?? payload.parentAgentId);

const sessionKeyOf = (payload: Fields): string | undefined =>
  word(parentOf(payload) ?? payload.conversation_id ?? payload.session_id ?? payload.sessionId);

/** Undefined if there is nothing to record. Throws if the delivery makes no sense. */
export function toEvent(delivery: Delivery, settings: Pick<Settings, "platformHooks">): Event | undefined {
  const { payload } = delivery;
  const assistant = sender(delivery);
  const readers = READERS[assistant];
  const names =
    assistant === "generic"
      ? [verbOf(delivery.name, settings.platformHooks)]
      : [delivery.name, ...(isKnownName(delivery.name) ? [ownName(payload)] : [])];
  const read = names.flatMap((name) => (Object.hasOwn(readers, name) ? [readers[name]] : []))[0];
  if (!read) {
    if (isIgnoredEvent(delivery.name)) return undefined;
    throw new Failure(`unknown event "${delivery.name.slice(0, 60)}" for ${assistant}`);
  }
  const sessionKey = sessionKeyOf(payload);
  if (!sessionKey && !PROFILES[assistant].sessionOptional) throw new Failure("the payload names no session");
  const happening = read(payload);
  const fromSubagent = Boolean(payload.agent_id ?? parentOf(payload));
  // When a subagent stops, the turn goes on.
  if (!happening || (fromSubagent && happening.type.endsWith("-end"))) return undefined;
  return {
    // A subagent's task was written by the model.
    ...(fromSubagent && happening.type === "prompt" ? { type: "wake" } : happening),
    assistant,
    sessionKey,
    turnKey: word(payload.prompt_id ?? payload.turn_id ?? payload.generation_id),
    sentAt: number(payload.timestamp) ?? (Date.parse(text(payload.timestamp) ?? "") || undefined),
    fromSubagent,
    cwd: payloadFolder(payload),
    transcriptPath: fromSubagent ? undefined : transcriptOf(payload),
    model: word(payload.model),
  };
}

const isKnownName = (name: string): boolean => Object.values(READERS).some((readers) => Object.hasOwn(readers, name));
const ownName = (payload: Fields): string => eventName(text(payload.hook_event_name ?? payload.hookEventName) ?? "");
const transcriptOf = (payload: Fields): string | undefined => word(payload.transcript_path ?? payload.transcriptPath);

/** Several assistants run each other's hooks, so the payload decides who sent it, and `--from` only settles a doubt. */
function sender({ name, from, payload }: Delivery): Assistant {
  const named = ASSISTANT_NAMES.find((each) => each === from);
  const transcript = transcriptOf(payload)?.replaceAll("\\", "/") ?? "";
  const isGenericName = !isKnownName(name) || Object.hasOwn(generic, name === "stop" ? "" : name);
  if (from === "generic" || "tool" in payload || "initialMessage" in payload) return "generic";
  if (isGenericName && !ownName(payload) && !named) return "generic";
  const dated = typeof payload.timestamp === "string";
  const clues = { event: name, payload, transcript, dated, hasSession: Boolean(sessionKeyOf(payload)) };
  const assistants = Object.keys(PROFILES) as Assistant[];
  const showing = (["certain", "likely", "possible", "fallback"] as const)
    .values()
    .map((sign) => assistants.find((each) => PROFILES[each].signs({ ...clues, named: each === named })[sign]));
  return showing.find(Boolean) ?? "generic";
}
