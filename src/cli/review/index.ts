import type { CommandGroup } from "../command.ts";

export const review: CommandGroup = {
  title: "Review changes",
  commands: {
    classify: () => import("./classify.ts"),
    report: () => import("./report.ts"),
  },
};
