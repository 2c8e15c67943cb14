import { serve } from "../../web/server.ts";
import { type Command, integerOption } from "../command.ts";

export const command: Command = {
  summary: "Browse code by its reasons, and your history, in a web browser",
  options: { "--port <n>": "Default: any free one", "--no-open": "Only print the address" },
  examples: { ui: "Open this repository" },
  async run(terminal, input) {
    terminal.print(await serve(terminal.context, integerOption(input, "port", 0)));
  },
};
