import { shellCall } from "../calls.ts";
import { number, word } from "../fields.ts";
import { prompt, type Readers, sessionEnd, sessionStart, toolUse, turnEnd } from "../payload.ts";
import { toCall } from "./tools.ts";

export const events: Readers = {
  sessionstart: sessionStart,
  beforesubmitprompt: (payload) => prompt(payload.prompt),
  userpromptsubmit: (payload) => prompt(payload.prompt),
  posttooluse: (payload) => toolUse(toCall, payload, false),
  posttoolusefailure: (payload) => toolUse(toCall, payload, true),
  afterfileedit: (payload) => ({ type: "call", call: toCall("Edit", payload, undefined, false) }),
  aftershellexecution: ({ command, duration }) => ({
    type: "call",
    call: shellCall("Shell", command, false),
    durationMs: number(duration),
  }),
  afteragentresponse(payload) {
    const text = word(payload.text);
    return text ? { type: "reply", text } : undefined;
  },
  stop: turnEnd(),
  sessionend: sessionEnd,
};
