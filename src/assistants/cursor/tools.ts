import { editCall, otherCall, patchCall, readCall, replaceEdits, shellCall, type ToCall, writeEdit } from "../calls.ts";
import { argumentsOf, fields, list, text } from "../fields.ts";

/** Hooks and transcripts name the same arguments differently; both spellings are read. */
export const toCall: ToCall = (tool, rawInput, _result, failed) => {
  const input = argumentsOf(rawInput);
  const path = input.file_path ?? input.path;
  switch (tool) {
    case "Write":
    case "Edit":
    case "StrReplace": {
      const edits = "new_string" in input ? [input] : list(input.edits).map(fields);
      const replacements = edits.map((edit) => ({ before: edit.old_string, after: edit.new_string }));
      const content = input.content ?? input.contents;
      return editCall(tool, edits.length ? replaceEdits(path, replacements) : [writeEdit(path, content)], failed);
    }
    case "ApplyPatch":
      return patchCall(tool, input.input ?? input.patch, failed);
    case "Delete":
      return editCall(tool, [{ type: "delete", path: text(path) ?? "" }], failed);
    case "Shell":
    case "Bash":
      return shellCall(tool, input.command, failed);
    case "Read":
      return readCall(tool, path, failed);
    default:
      return otherCall(tool, failed);
  }
};
