import type { CommandGroup } from "../command.ts";

export const sessions: CommandGroup = {
  title: "See what was asked",
  commands: {},
};
