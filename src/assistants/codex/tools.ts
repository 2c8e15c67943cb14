import type { Edit } from "../../model/call.ts";
import { editCall, otherCall, patchCall, shellCall, type ToCall, touchEdit, writeEdit } from "../calls.ts";
import { argumentsOf, fields, text, word } from "../fields.ts";
import { diffEdits } from "../patch.ts";

/** A rollout records a patch's `changes` as they were applied, with whole paths and context that the patch may lack. */
export const toCall: ToCall = (tool, rawInput, result, failed) => {
  const input = argumentsOf(rawInput);
  switch (tool) {
    case "apply_patch": {
      const changes = Object.entries(fields(input.changes ?? fields(result).changes));
      if (changes.length) return editCall(tool, changes.flatMap(changeEdits), failed);
      return patchCall(tool, input.command ?? input.input ?? input.patch, failed);
    }
    case "Bash":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "exec_command":
      return shellCall(tool, input.command ?? input.cmd, failed);
    default:
      return otherCall(tool, failed);
  }
};

function changeEdits([from, value]: [string, unknown]): Edit[] {
  const change = fields(value);
  if (change.type === "add") return [writeEdit(from, change.content)];
  if (change.type === "delete") return [{ type: "delete", path: from }];
  const path = word(change.move_path) ?? from;
  const edits = diffEdits(path, text(change.unified_diff) ?? "");
  if (path !== from) return [{ type: "move", path, from }, ...edits];
  return edits.length ? edits : [touchEdit(path)];
}
