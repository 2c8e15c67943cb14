import { toEvent } from "../assistants/events.ts";
import type { Call } from "../model/call.ts";
import { Failure } from "../system/failure.ts";

/** One call of a tool. Tools and their parameters go by Claude Code's names: `Edit`, `file_path`, `old_string`. */
export interface ToolUse {
  name: string;
  parameters?: Record<string, unknown>;
  /** For when the parameters do not name the file. */
  filePath?: string;
  result?: { ok?: boolean };
}

/** Reads it as `convtrack hook action` would. */
export function callOf(toolUse: ToolUse): Call {
  const payload = { tool: toolUse, result: toolUse?.result };
  const event = typeof toolUse?.name === "string" && toEvent({ name: "action", payload }, { platformHooks: {} });
  if (event && event.type === "call") return event.call;
  throw new Failure("A tool use needs a name, such as Edit");
}
