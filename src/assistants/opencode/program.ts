import { join } from "node:path";
import type { AssistantName } from "../../model/assistant.ts";
import type { Context } from "../../system/context.ts";

/** OpenCode, or a program that was built on it and differs only in its names. */
export interface Program {
  /** Its command, folders, files and variables are named after this too. */
  name: AssistantName;
  title: string;
  /** What it writes into a settings file that has no `$schema`. */
  schema: string;
}

export const OPENCODE: Program = { name: "opencode", title: "OpenCode", schema: "https://opencode.ai/config.json" };

/** These are the same on every system. */
export const foldersOf = ({ name }: Program, { env, home }: Context) => ({
  settings: join(env.XDG_CONFIG_HOME || join(home, ".config"), name),
  data: join(env.XDG_DATA_HOME || join(home, ".local", "share"), name),
});
