import type { CommandGroup } from "../command.ts";

export const lines: CommandGroup = {
  title: "Trace lines",
  commands: {},
};
