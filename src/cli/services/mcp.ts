import { isTerminal } from "../../system/tty.ts";
import type { Command } from "../command.ts";

export const command: Command = {
  summary: "Serve convtrack's tools to an assistant over MCP",
  about:
    "`convtrack init` registers this command with your assistants, which start it themselves. It speaks on stdin and stdout.",
  examples: { mcp: "What an assistant runs" },
  async run(terminal) {
    if (isTerminal(0)) terminal.say("This is an MCP server, waiting for an assistant on stdin. Ctrl-D ends it.");
    const { serve } = await import("../../mcp/server.ts");
    // In Bun, `console` iterates over the lines of stdin.
    serve(terminal.context, console, (text) => terminal.write(text));
  },
};
