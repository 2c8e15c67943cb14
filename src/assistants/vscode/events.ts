import { text, word } from "../fields.ts";
import { hookOutput, prompt, type Readers, sessionStart, toolUse, turnEnd } from "../payload.ts";
import { isBrief, typedText } from "./prompt.ts";
import { toCall } from "./tools.ts";

const FAILED = /^\s*(ERROR\b|String replacement failed|Applying patch failed)/;

/** VS Code sends no event when a session ends. It also reads Copilot CLI's files, whose event names it converts. */
export const events: Readers = {
  sessionstart: sessionStart,
  userpromptsubmit(payload) {
    const sent = text(payload.prompt)?.trim() ?? "";
    return prompt(isBrief(sent, word(payload.transcript_path)) ? undefined : typedText(sent));
  },
  posttooluse: (payload) => toolUse(toCall, payload, FAILED.test(text(payload.tool_response) ?? "")),
  stop: turnEnd(),
};

export const contextReply = hookOutput("PostToolUse");
