/** What the assistants' hook adapters share. */
import type { Event, Happening } from "../model/event.ts";
import type { Context } from "../system/context.ts";
import type { ToCall } from "./calls.ts";
import { argumentsOf, type Fields, number, text, word } from "./fields.ts";

/** Undefined for a payload that holds nothing to record. */
export type Reader = (payload: Fields) => Happening | undefined;

/** An assistant's events, by `eventName`. */
export type Readers = Record<string, Reader>;

/** To whom, where and when an event happened. */
export type Address = Omit<Event, "type" | "assistant">;

/** What an assistant's `events.ts` exports. */
export interface HookAdapter {
  events: Readers;
  /** The parts that it does not put where `commonAddress` looks. */
  address?(payload: Fields): Address;
  /** For one that `hidesSubagents`: the session that its files say this id works for, or the id itself if it is a session's. */
  ancestorOf?(context: Context, key: string): string | undefined;
  /** What its hook must print, after a tool call, to give the model some text. */
  contextReply?(text: string): object;
}

/** In the form that Claude Code began. */
export const hookOutput = (hookEventName: string) => (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});

/** By the field names that Claude Code began, which others also spell in camelCase. */
export const commonAddress = (payload: Fields): Address => ({
  sessionKey: word(payload.session_id ?? payload.sessionId),
  turnKey: word(payload.prompt_id),
  sentAt: number(payload.timestamp) ?? (Date.parse(text(payload.timestamp) ?? "") || undefined),
  fromSubagent: Boolean(payload.agent_id),
  cwd: word(payload.cwd),
  transcriptPath: word(payload.transcript_path ?? payload.transcriptPath),
  model: word(payload.model),
});

export const sessionStart: Reader = () => ({ type: "session-start" });

export const sessionEnd: Reader = ({ reason }) => ({ type: "session-end", reason: word(reason) });

export const turnEnd =
  (replyField = ""): Reader =>
  (payload) => ({ type: "turn-end", reply: word(payload[replyField]) });

export function prompt(typed: unknown): Happening {
  const words = text(typed)?.trim();
  return words ? { type: "prompt", text: words } : { type: "wake" };
}

/** A tool event with the field names that Claude Code began. */
export const toolUse = (
  toCall: ToCall,
  payload: Fields,
  failed: boolean,
  result = payload.tool_response,
): Happening => ({
  type: "call",
  call: toCall(word(payload.tool_name) ?? "unknown", payload.tool_input, result, failed),
  input: argumentsOf(payload.tool_input),
  callKey: word(payload.tool_use_id),
  durationMs: number(payload.duration_ms ?? payload.duration),
});
