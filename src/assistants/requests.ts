import type { Call, Edit } from "../model/call.ts";
import type { ToCall } from "./calls.ts";
import { fields, list, text, word } from "./fields.ts";

/** What a call asked for, as far as a reader needs to know. It is the same whether or not the call worked. */
export type Request =
  | { type: "edit"; edits: Edit[] }
  | { type: "read"; path: string }
  | { type: "search"; pattern: string; path: string }
  | { type: "question"; questions: string[] }
  | { type: "thought"; text: string }
  /** A command, a script, a glob or a subagent's brief, whose result is worth having whole. */
  | { type: "work"; text: string }
  | { type: "other" };

/** The tools beyond editing, reading and the shell that assistants have in common, under names that differ little. */
export function requestOf(toCall: ToCall, call: Call, rawInput: unknown): Request {
  if (call.kind === "read" && call.target) return { type: "read", path: call.target };
  if (call.kind === "shell" && call.target) return { type: "work", text: call.target };
  if (call.kind === "edit") {
    const { edits } = toCall(call.tool, rawInput, undefined, false);
    return edits.length ? { type: "edit", edits } : { type: "other" };
  }
  const input = fields(rawInput);
  const name = call.tool.toLowerCase();
  const pattern = word(input.pattern ?? input.glob_pattern ?? input.query);
  const path = word(input.path ?? input.dir_path);
  if (pattern && /^(grep|rg|grep_search|search_file_content)$/.test(name))
    return { type: "search", pattern, path: path ?? "." };
  if (pattern && /^(glob|file_search)$/.test(name))
    return { type: "work", text: pattern + (path ? ` in ${path}` : "") };
  if (name.endsWith("sequentialthinking") && word(input.thought))
    return { type: "thought", text: String(input.thought) };
  if (/^(askuserquestion|ask_user|request_user_input|question)$/.test(name)) {
    const asked = input.questions ? list(input.questions) : [input];
    return { type: "question", questions: asked.map((each) => text(fields(each).question) ?? "") };
  }
  if (/^(task|agent|(run)?subagent|spawn_agent|exec)$/.test(name)) {
    const parts = [rawInput, input.description, input.prompt ?? input.message].filter(word);
    if (parts.length) return { type: "work", text: parts.join("\n") };
  }
  return { type: "other" };
}

/** Whether a tool only fetches more of what a command or a subagent has put out. */
export const continuesWork = (tool: string): boolean =>
  /^(write_stdin|BashOutput|TaskOutput|read_(bash|agent))$/.test(tool);
