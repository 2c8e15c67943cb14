import { editCall, otherCall, patchCall, readCall, replaceEdits, shellCall, type ToCall, writeEdit } from "../calls.ts";
import { argumentsOf, fields, text } from "../fields.ts";
import { diffEdits, isPatch } from "../patch.ts";

/** Hooks with PascalCase events rename the tools after Claude Code's, but keep Copilot's own arguments. */
export const toCall: ToCall = (tool, rawInput, result, failed) => {
  const input = argumentsOf(rawInput);
  const path = input.path ?? input.file_path;
  switch (tool.toLowerCase()) {
    case "create":
    case "write":
    case "edit":
    case "apply_patch":
    case "str_replace_editor": {
      const patch = [input.input, input.patch, input.command].find(isPatch);
      if (patch) return patchCall(tool, patch, failed);
      if (input.command === "view") return readCall(tool, path, failed);
      if ("file_text" in input) return editCall(tool, [writeEdit(path, input.file_text, "")], failed);
      // Only a transcript has the diff, which gives whole lines and their context.
      const hunks = diffEdits(text(path) ?? "", text(fields(result).detailedContent) ?? "");
      if (hunks.length) return editCall(tool, hunks, failed);
      return editCall(tool, replaceEdits(path, [{ before: input.old_str ?? "", after: input.new_str }]), failed);
    }
    case "bash":
    case "powershell":
      return shellCall(tool, input.command, failed);
    case "view":
    case "read":
      return readCall(tool, path, failed);
    default:
      return otherCall(tool, failed);
  }
};
