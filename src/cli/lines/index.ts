import type { CommandGroup } from "../command.ts";

export const lines: CommandGroup = {
  title: "Trace lines",
  commands: {
    why: () => import("./why.ts"),
    blame: () => import("./blame.ts"),
    log: () => import("./log.ts"),
    sync: () => import("./sync.ts"),
    export: () => import("./export.ts"),
  },
};
