import type { Edit } from "../../model/call.ts";
import { type Replacement, replaceEdits, toolReader, touchEdit, writeEdit } from "../calls.ts";
import { type Fields, fields, list, number, text, word } from "../fields.ts";
import { diffEdits, parsePatch } from "../patch.ts";

/** A call's result is its `metadata`. */
export const toCall = toolReader({ shell: ["bash", "shell"], read: "read", edits });

/** A command that ran is `completed`, whatever its exit code. */
export const hasFailed = (metadata: unknown): boolean => Boolean(number(fields(metadata).exit));

function edits(tool: string, input: Fields, metadata: Fields): Edit[] | undefined {
  const path = text(input.filePath ?? input.path) ?? "";
  if (tool === "patch" || tool === "apply_patch") return parsePatch(text(input.patchText) ?? "");
  if (tool === "write") return [writeEdit(path, input.content, metadata.exists === false ? "" : undefined)];
  if (tool === "multiedit")
    return list(input.edits).flatMap((each, index) =>
      replaced(path, fields(each), fields(list(metadata.results)[index])),
    );
  return tool === "edit" ? replaced(path, input, metadata) : undefined;
}

/**
 * What was asked for counts, since the diff also holds a formatter's changes, and version 1 takes its indentation off.
 * The diff only makes whole lines of a fragment.
 */
function replaced(path: string, input: Fields, metadata: Fields): Edit[] {
  const [before, after] = [text(input.oldString), text(input.newString)];
  const file = fields(metadata.filediff ?? list(metadata.files)[0]);
  const hunks = diffEdits(path, word(metadata.diff ?? file.patch) ?? "");
  // A plugin may put a tool of its own in this one's place.
  if (before === undefined || after === undefined) return hunks.length ? hunks : [touchEdit(path)];
  if (before === "") return [writeEdit(path, after, file.before)];
  const replacement: Replacement = { before, after, all: input.replaceAll };
  const fitting = text(file.before) ? [] : hunks.filter((hunk) => hunk.before?.includes(before));
  if (fitting.length === 0) return replaceEdits(path, [replacement], word(file.before));
  return fitting.map((hunk) => ({ ...hunk, after: hunk.before?.replaceAll(before, () => after) }));
}
