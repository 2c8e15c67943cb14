import { isTerminal } from "../../system/tty.ts";
import type { Command } from "../command.ts";

export const command: Command = {
  summary: "Show the reason for a line in your editor",
  about:
    "A language server, which your editor starts itself. Hovering an assistant's line shows its title, the request and the commit, and a code action opens the whole story in the browser.",
  options: {
    "--recorded-only": "Run git only in repositories that convtrack has recorded in",
    "--stdio": "Speak on stdin and stdout, which is the default",
  },
  examples: { lsp: "What an editor runs" },
  async run(terminal, input) {
    if (isTerminal(0)) terminal.say("This is a language server, waiting for an editor on stdin. Ctrl-D ends it.");
    const { serve } = await import("../../lsp/server.ts");
    const recordedOnly = input.flag("recorded-only");
    process.exit(await serve(terminal.context, process.stdin, process.stdout, { recordedOnly }));
  },
};
