import {
  editCall,
  otherCall,
  patchCall,
  readCall,
  replaceEdits,
  shellCall,
  type ToCall,
  touchEdit,
  writeEdit,
} from "../calls.ts";
import { argumentsOf, type Fields, fields, list } from "../fields.ts";

const replacement = ({ filePath, oldString, newString }: Fields) =>
  replaceEdits(filePath, [{ before: oldString, after: newString }]);

export const toCall: ToCall = (tool, rawInput, _result, failed) => {
  const input = argumentsOf(rawInput);
  switch (tool) {
    case "create_file":
      return editCall(tool, [writeEdit(input.filePath, input.content, "")], failed);
    case "replace_string_in_file":
      return editCall(tool, replacement(input), failed);
    case "multi_replace_string_in_file":
      return editCall(tool, list(input.replacements).map(fields).flatMap(replacement), failed);
    case "insert_edit_into_file":
    case "edit_notebook_file":
      // Their code is a sketch that mixes old lines with new, or a cell; neither says which lines were written.
      return editCall(tool, [touchEdit(input.filePath)], failed);
    case "apply_patch":
      return patchCall(tool, input.input, failed);
    case "run_in_terminal":
      return shellCall(tool, input.command, failed);
    case "read_file":
      return readCall(tool, input.filePath, failed);
    default:
      return otherCall(tool, failed);
  }
};
