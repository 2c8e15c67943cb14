import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "gemini",
  reopen: (key) => ["--resume", key],
  // It refuses to read outside its workspace.
  begin: ({ folder, prompt }) => ["--include-directories", folder, "--prompt-interactive", prompt()],
};
