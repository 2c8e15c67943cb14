import type { CommandGroup } from "../command.ts";

export const setup: CommandGroup = {
  title: "Set up",
  commands: {
    init: () => import("./init.ts"),
    doctor: () => import("./doctor.ts"),
    uninstall: () => import("./uninstall.ts"),
  },
};
