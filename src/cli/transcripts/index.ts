import type { CommandGroup } from "../command.ts";

export const transcripts: CommandGroup = {
  title: "Read transcripts",
  commands: { read: () => import("./read.ts") },
};
