import type { CommandGroup } from "../command.ts";

export const setup: CommandGroup = {
  title: "Set up",
  commands: {
    init: () => import("./init.ts"),
    uninstall: () => import("./uninstall.ts"),
  },
};
