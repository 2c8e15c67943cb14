import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "claude",
  reopen: (key) => ["--resume", key],
  // A file that is mentioned goes to the model with the prompt.
  begin: ({ path, prompt }) => [prompt(/\s/.test(path) ? `@"${path}"` : `@${path}`)],
};
