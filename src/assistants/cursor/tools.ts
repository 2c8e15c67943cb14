import type { Edit } from "../../model/call.ts";
import { replaceEdits, toolReader, writeEdit } from "../calls.ts";
import { type Fields, fields, list, text } from "../fields.ts";
import { parsePatch } from "../patch.ts";

export const toCall = toolReader({ shell: ["Shell", "Bash"], read: "Read", edits });

/** Hooks and transcripts name the same arguments differently; both spellings are read. */
function edits(tool: string, input: Fields): Edit[] | undefined {
  const path = input.file_path ?? input.path;
  if (tool === "ApplyPatch") return parsePatch(text(input.input ?? input.patch) ?? "");
  if (tool === "Delete") return [{ type: "delete", path: text(path) ?? "" }];
  if (tool !== "Write" && tool !== "Edit" && tool !== "StrReplace") return undefined;
  const given = "new_string" in input ? [input] : list(input.edits).map(fields);
  const replacements = given.map((edit) => ({ before: edit.old_string, after: edit.new_string }));
  return given.length ? replaceEdits(path, replacements) : [writeEdit(path, input.content ?? input.contents)];
}
