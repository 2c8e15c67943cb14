import type { CommandGroup } from "../command.ts";

export const record: CommandGroup = {
  title: "Record and configure",
  commands: {
    monitor: () => import("./monitor.ts"),
    hook: () => import("./hook.ts"),
    flush: () => import("./flush.ts"),
    config: () => import("./config.ts"),
    completions: () => import("./completions.ts"),
  },
};
