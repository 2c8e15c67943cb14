import type { CommandGroup } from "../command.ts";

export const sessions: CommandGroup = {
  title: "See what was asked",
  commands: {
    status: () => import("./status.ts"),
    sessions: () => import("./sessions.ts"),
    show: () => import("./show.ts"),
  },
};
