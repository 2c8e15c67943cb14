import { type Fields, fields, text, word } from "../fields.ts";
import {
  type Address,
  prompt,
  type Reader,
  type Readers,
  sessionEnd,
  sessionStart,
  toolUse,
  turnEnd,
} from "../payload.ts";
import { typedText } from "../typed-text.ts";
import { toCall } from "./tools.ts";

/** The spelling of the event's name in the settings decides whether fields are in camelCase or snake_case. */
const tool =
  (failed: boolean): Reader =>
  (payload) => {
    const result = fields(payload.toolResult ?? payload.tool_result);
    const outcome = result.resultType ?? result.result_type ?? "success";
    const named = { tool_name: payload.toolName, tool_input: payload.toolArgs, ...payload };
    return toolUse(toCall, named, failed || outcome !== "success");
  };

const submitted: Reader = (payload) => prompt(typedText(text(payload.prompt) ?? ""));

export const events: Readers = {
  sessionstart: sessionStart,
  userpromptsubmit: submitted,
  userpromptsubmitted: submitted,
  posttooluse: tool(false),
  posttoolusefailure: tool(true),
  stop: turnEnd(),
  agentstop: turnEnd(),
  sessionend: sessionEnd,
};

/** A subagent sends its events under a session id of its own. */
export function address(payload: Fields): Address {
  const parent = word(payload.parent_agent_id ?? payload.parentAgentId);
  return parent ? { sessionKey: parent, fromSubagent: true } : {};
}

export const contextReply = (additionalContext: string) => ({ additionalContext });
