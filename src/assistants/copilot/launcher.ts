import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "copilot",
  reopen: (key) => [`--resume=${key}`],
  begin: ({ folder, prompt }) => ["--add-dir", folder, "--interactive", prompt()],
};
