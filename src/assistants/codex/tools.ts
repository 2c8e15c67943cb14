import type { Edit } from "../../model/call.ts";
import { toolReader, touchEdit, writeEdit } from "../calls.ts";
import { type Fields, fields, text, word } from "../fields.ts";
import { diffEdits, parsePatch } from "../patch.ts";

export const toCall = toolReader({ shell: ["Bash", "shell", "shell_command", "local_shell", "exec_command"], edits });

/** A rollout records a patch's `changes` as they were applied, with whole paths and context that the patch may lack. */
function edits(tool: string, input: Fields, result: Fields): Edit[] | undefined {
  if (tool !== "apply_patch") return undefined;
  const changes = Object.entries(fields(input.changes ?? result.changes));
  return changes.length
    ? changes.flatMap(changeEdits)
    : parsePatch(text(input.command ?? input.input ?? input.patch) ?? "");
}

function changeEdits([from, value]: [string, unknown]): Edit[] {
  const change = fields(value);
  if (change.type === "add") return [writeEdit(from, change.content)];
  if (change.type === "delete") return [{ type: "delete", path: from }];
  const path = word(change.move_path) ?? from;
  const hunks = diffEdits(path, text(change.unified_diff) ?? "");
  if (path !== from) return [{ type: "move", path, from }, ...hunks];
  return hunks.length ? hunks : [touchEdit(path)];
}
