import type { CommandGroup } from "../command.ts";

export const services: CommandGroup = {
  title: "Connect",
  commands: {
    ingest: () => import("./ingest.ts"),
    mcp: () => import("./mcp.ts"),
  },
};
