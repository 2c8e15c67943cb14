import type { Launcher } from "../launcher.ts";
import type { Program } from "./program.ts";

export const launcherOf = ({ name }: Program): Launcher => ({
  program: name,
  reopen: (key) => ["--session", key],
  begin: ({ prompt }) => ["--prompt", prompt()],
});
