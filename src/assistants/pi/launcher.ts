import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "pi",
  reopen: (_, { path }) => ["--session", path],
  begin: ({ prompt }) => [prompt()],
};
