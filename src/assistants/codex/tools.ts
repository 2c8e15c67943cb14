import { otherCall, patchCall, shellCall, type ToCall } from "../calls.ts";
import { argumentsOf } from "../fields.ts";

export const toCall: ToCall = (tool, rawInput, _result, failed) => {
  const input = argumentsOf(rawInput);
  switch (tool) {
    case "apply_patch":
      return patchCall(tool, input.command ?? input.input ?? input.patch, failed);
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
