import type { CommandGroup } from "../command.ts";

export const history: CommandGroup = {
  title: "History",
  commands: {
    import: () => import("./import.ts"),
    search: () => import("./search.ts"),
    stats: () => import("./stats.ts"),
    forget: () => import("./forget.ts"),
  },
};
