import type { Edit } from "../../model/call.ts";
import { replaceEdits, toolReader, touchEdit, writeEdit } from "../calls.ts";
import { type Fields, text } from "../fields.ts";

export const toCall = toolReader({ shell: ["run_shell_command"], read: "read_file", edits });

/** `display` is what Gemini CLI shows: `returnDisplay` in a hook, `resultDisplay` in a transcript. */
function edits(tool: string, input: Fields, display: Fields): Edit[] | undefined {
  if (tool !== "write_file" && tool !== "replace") return undefined;
  const path = input.file_path;
  if (input.modified_by_user === true) return [touchEdit(path)];
  // It may adjust an edit to make it apply, so what it displays is truer than what was asked.
  if (text(display.newContent) !== undefined)
    return [writeEdit(path, display.newContent, display.originalContent ?? "")];
  if (tool === "write_file") return [writeEdit(path, input.content)];
  return replaceEdits(path, [{ before: input.old_string, after: input.new_string }]);
}
