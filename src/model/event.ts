import type { Assistant } from "./assistant.ts";
import type { Call } from "./call.ts";
import type { Usage } from "./item.ts";

/** What happened, apart from to whom and when. */
export type Happening =
  | { type: "session-start" }
  /** A `refusal` is what the person typed as they refused a call. */
  | { type: "prompt"; text: string; resumes?: string; joins?: "refusal" }
  /** Machine text set the assistant to work again. `callKey` names the call, such as a background task, that led to it. */
  | { type: "wake"; callKey?: string }
  | { type: "call"; call: Call; callKey?: string; durationMs?: number; input?: unknown }
  | { type: "reply"; text: string }
  /** `usage` is the whole turn's, from an assistant whose transcripts have none. */
  | { type: "turn-end"; reply?: string; usage?: Usage }
  | { type: "session-end"; reason?: string };

/** One thing that a hook reported. Its text is not yet redacted. */
export type Event = Happening & {
  assistant: Assistant;
  /** The assistant's id for the session. Only a generic tool may leave it out. */
  sessionKey?: string;
  /** The assistant's id for the turn. */
  turnKey?: string;
  /** The time in the payload, which tells this event from an earlier one just like it. */
  sentAt?: number;
  fromSubagent?: boolean;
  cwd?: string;
  transcriptPath?: string;
  model?: string;
};

/** What a subagent's event means for its session. When it stops, the turn goes on, and its task was written by the model. */
export function asSubagentEvent(event: Event): Event | undefined {
  if (event.type === "reply" || event.type.endsWith("-end")) return undefined;
  const own = { ...event, fromSubagent: true, transcriptPath: undefined };
  return own.type === "prompt" ? { ...own, type: "wake" } : own;
}
