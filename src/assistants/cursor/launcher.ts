import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersIn } from "../folders.ts";
import type { Launcher } from "../launcher.ts";

export const launcher: Launcher = {
  program: "cursor-agent",
  // It keeps its chats apart from those of the editor, which it cannot open.
  reopen: (key, _, { home }) =>
    foldersIn(join(home, ".cursor", "chats")).some((project) => existsSync(join(project, key)))
      ? [`--resume=${key}`]
      : undefined,
  begin: ({ prompt }) => [prompt()],
};
