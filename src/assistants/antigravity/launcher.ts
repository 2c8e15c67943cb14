import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "agy",
  // It cannot open the conversations of the editor.
  reopen: (key, { path }) => (/[\\/]antigravity-cli[\\/]/.test(path) ? [`--conversation=${key}`] : undefined),
  begin: ({ prompt }) => ["--prompt-interactive", prompt()],
};
