import { fields, text } from "../fields.ts";
import { prompt, type Readers, sessionEnd, sessionStart, toolUse, turnEnd } from "../payload.ts";
import { toCall } from "./tools.ts";

export const events: Readers = {
  sessionstart: sessionStart,
  // What another start hook returned is put before the first prompt.
  beforeagent: (payload) => prompt(text(payload.prompt)?.replace(/^\s*<hook_context>[\s\S]*?<\/hook_context>/, "")),
  aftertool(payload) {
    const { error, returnDisplay } = fields(payload.tool_response);
    return toolUse(toCall, payload, Boolean(error), returnDisplay);
  },
  afteragent: turnEnd("prompt_response"),
  sessionend: sessionEnd,
};
