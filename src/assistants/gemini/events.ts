import { fields } from "../fields.ts";
import { hookOutput, prompt, type Readers, sessionEnd, sessionStart, toolUse, turnEnd } from "../payload.ts";
import { typedText } from "./prompt.ts";
import { toCall } from "./tools.ts";

export const events: Readers = {
  sessionstart: sessionStart,
  beforeagent: (payload) => prompt(typedText(payload.prompt)),
  aftertool(payload) {
    const { error, returnDisplay } = fields(payload.tool_response);
    return toolUse(toCall, payload, Boolean(error), returnDisplay);
  },
  afteragent: turnEnd("prompt_response"),
  sessionend: sessionEnd,
};

export const contextReply = hookOutput("AfterTool");
