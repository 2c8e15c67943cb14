import type { Settings } from "../../config/settings.ts";
import type { Call } from "../../model/call.ts";
import { editCall, patchCall, shellCall } from "../calls.ts";
import { toCall as claudeCall } from "../claude/tools.ts";
import { argumentsOf, type Fields, fields, text, word } from "../fields.ts";
import { eventName } from "../hook-names.ts";
import { isPatch } from "../patch.ts";
import { prompt, type Readers, sessionEnd, turnEnd } from "../payload.ts";

export const events: Readers = {
  start(payload) {
    const message = word(payload.initialMessage ?? payload.prompt);
    return message ? prompt(message) : { type: "session-start" };
  },
  prompt: ({ initialMessage, prompt: text = initialMessage }) => (text ? prompt(text) : undefined),
  action: (payload) => (Object.keys(payload).length ? { type: "call", call: toCall(payload) } : undefined),
  stop: turnEnd("reply"),
  end: sessionEnd,
};

const VERBS: Record<string, string> = { sessionStart: "start", toolUse: "action", sessionEnd: "end" };
const PASS_THROUGH: Record<string, string> = {
  sessionstart: "start",
  userpromptsubmit: "prompt",
  posttooluse: "action",
  sessionend: "end",
};

/** The verb that another tool's name for an event stands for. */
export function verbOf(name: string, platformHooks: Settings["platformHooks"]): string {
  const mapped = Object.values(platformHooks)
    .flatMap((names) => Object.entries(names))
    .find(([, theirs]) => eventName(theirs) === name);
  return (mapped && VERBS[mapped[0]]) ?? PASS_THROUGH[name] ?? name;
}

/** Tools go by Claude Code's names. One of any other name is known by its parameters. */
function toCall(payload: Fields): Call {
  const tool = fields(payload.tool);

  const parameters = argumentsOf(tool.parameters ?? payload.tool_input ?? payload.parameters);
  const path = parameters.file_path ?? parameters.path ?? tool.filePath ?? payload.filePath ?? payload.file_path;
  const name = word(tool.name ?? payload.tool ?? payload.tool_name) ?? (path ? "file change" : "unknown");
  const failed = fields(payload.result).ok === false;
  const input = { ...parameters, file_path: path };
  const known = claudeCall(name, input, undefined, failed);
  if (known.kind !== "other") return known;

  const patch = Object.values(parameters).find(isPatch);
  if (patch && !path) return patchCall(name, patch, failed);
  if (path && /delete|remove/i.test(name)) return editCall(name, [{ type: "delete", path: text(path) ?? "" }], failed);
  if (path && ("content" in parameters || "new_string" in parameters || /edit|write|create|change/i.test(name))) {
    return { ...claudeCall("content" in parameters ? "Write" : "Edit", input, undefined, failed), tool: name };
  }
  return "command" in parameters ? shellCall(name, parameters.command, failed) : known;
}
