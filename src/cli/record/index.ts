import type { CommandGroup } from "../command.ts";

export const record: CommandGroup = {
  title: "Record",
  commands: {},
};
