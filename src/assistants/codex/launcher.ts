import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "codex",
  reopen: (key) => ["resume", key],
  begin: ({ prompt }) => [prompt()],
};
