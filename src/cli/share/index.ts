import type { CommandGroup } from "../command.ts";

export const share: CommandGroup = {
  title: "Branches and pull requests",
  commands: {
    pr: () => import("./pr.ts"),
    prune: () => import("./prune.ts"),
  },
};
