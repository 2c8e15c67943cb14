import type { Edit } from "../../model/call.ts";
import { editCall, otherCall, readCall, replaceEdits, shellCall, type ToCall, touchEdit, writeEdit } from "../calls.ts";
import { type Fields, fields, text } from "../fields.ts";

/** `result` is what Gemini CLI displays: `returnDisplay` in a hook, `resultDisplay` in a transcript. */
export const toCall: ToCall = (tool, rawInput, result, failed) => {
  const input = fields(rawInput);
  switch (tool) {
    case "write_file":
    case "replace":
      return editCall(tool, fileEdits(tool, input, fields(result)), failed);
    case "run_shell_command":
      return shellCall(tool, input.command, failed);
    case "read_file":
      return readCall(tool, input.file_path ?? input.absolute_path, failed);
    default:
      return otherCall(tool, failed);
  }
};

function fileEdits(tool: string, input: Fields, display: Fields): Edit[] {
  const path = input.file_path;
  if (input.modified_by_user === true) return [touchEdit(path)];
  // It may adjust an edit to make it apply, so what it displays is truer than what was asked.
  if (text(display.newContent) !== undefined)
    return [writeEdit(path, display.newContent, display.originalContent ?? "")];
  if (tool === "write_file") return [writeEdit(path, input.content)];
  return replaceEdits(path, [{ before: input.old_string, after: input.new_string }]);
}
