import { runHook } from "../../app/hook.ts";
import type { Command } from "../command.ts";

/** `main.ts` runs a hook before the CLI is loaded, so this runs only after `-C`. */
export const command: Command = {
  usage: "<event> [json-or-file]",
  summary: "Record one event from an assistant or any other tool",
  about:
    "The event is the assistant's own name for it, or `start`, `action` or `end` for any other tool. Its payload comes from the argument or from stdin. A hook always exits 0.",
  options: {
    "--from <assistant>": "The assistant that the hook was set up for",
    "--verbose": "Say what was recorded, or why not (the default at a terminal)",
  },
  examples: {
    'hook start \'{"initialMessage":"Add a login page"}\'': "Begin a session for a tool that has no hooks",
    "hook action action.json": "Record one of its tool calls",
    "hook end": "End the session and write its summary",
  },
  run({ context }, input) {
    const from = input.text("from");
    const options = [...(from ? ["--from", from] : []), ...(input.flag("verbose") ? ["--verbose"] : [])];
    return runHook(context, [...input.args, ...options], context.now());
  },
};
