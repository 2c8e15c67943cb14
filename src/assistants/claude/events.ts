import { fields, text } from "../fields.ts";
import { hookOutput, type Readers, sessionEnd, sessionStart, toolUse, turnEnd } from "../payload.ts";
import { notifyingCall, typedText } from "./prompt.ts";
import { toCall } from "./tools.ts";

export const events: Readers = {
  sessionstart: sessionStart,
  userpromptsubmit(payload) {
    const raw = text(payload.prompt) ?? "";
    const typed = typedText(raw);
    return typed ? { type: "prompt", text: typed } : { type: "wake", callKey: notifyingCall(raw) };
  },
  posttooluse(payload) {
    const { success, is_error } = fields(payload.tool_response);
    return toolUse(toCall, payload, success === false || is_error === true);
  },
  posttoolusefailure: (payload) => toolUse(toCall, payload, true),
  stop: turnEnd("last_assistant_message"),
  stopfailure: turnEnd(),
  sessionend: sessionEnd,
};

export const contextReply = hookOutput("PostToolUse");
