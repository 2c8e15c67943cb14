import { contentText } from "../content.ts";
import { type Fields, fields, word } from "../fields.ts";
import { type Address, prompt, type Readers, toolUse, turnEnd } from "../payload.ts";
import { promptIn } from "./prompt.ts";
import { toCall } from "./tools.ts";

/** A call's payload is Cline's own, and the others are those of `plugin.ts`. */
export const events: Readers = {
  userpromptsubmit: ({ message, reply_before }) => prompt(promptIn(fields(message), contentText(reply_before)).text),
  posttooluse(payload) {
    const { id, name, input, output, error, durationMs } = fields(payload.tool_result);
    const named = { tool_use_id: id, tool_name: name, tool_input: input, duration_ms: durationMs };
    return toolUse(toCall, named, Boolean(error), output);
  },
  stop: turnEnd("reply"),
};

/** The lead has an `agent_id` too. */
export const address = ({ session_id, sessionContext, parent_agent_id }: Fields): Address => ({
  sessionKey: word(session_id ?? fields(sessionContext).rootSessionId),
  fromSubagent: Boolean(parent_agent_id),
});
