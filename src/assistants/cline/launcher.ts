import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "cline",
  reopen: (key) => ["--tui", "--id", key],
  // Given a prompt and no mode, it would run unattended.
  begin: ({ prompt }) => ["--tui", "--act", prompt()],
};
