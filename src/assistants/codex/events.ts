import { type Fields, text, word } from "../fields.ts";
import {
  type Address,
  hookOutput,
  prompt,
  type Readers,
  sessionEnd,
  sessionStart,
  toolUse,
  turnEnd,
} from "../payload.ts";
import { typedText } from "./prompt.ts";
import { toCall } from "./tools.ts";

/** Codex has no event for a failed call: only the text of the response says so. */
const FAILED = /^(Exit code: (?!0\b)|apply_patch verification failed|Failed to |patch rejected)/;

export const events: Readers = {
  sessionstart: sessionStart,
  userpromptsubmit: (payload) => prompt(typedText(text(payload.prompt) ?? "")),
  posttooluse: (payload) => toolUse(toCall, payload, FAILED.test(text(payload.tool_response) ?? "")),
  stop: turnEnd("last_assistant_message"),
  interrupt: turnEnd(),
  sessionend: sessionEnd,
};

export const address = (payload: Fields): Address => ({ turnKey: word(payload.turn_id) });

export const contextReply = hookOutput("PostToolUse");
