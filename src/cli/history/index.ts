import type { CommandGroup } from "../command.ts";

export const history: CommandGroup = {
  title: "History",
  commands: {
    search: () => import("./search.ts"),
  },
};
