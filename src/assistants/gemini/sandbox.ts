import { join } from "node:path";
import type { Context } from "../../system/context.ts";

/** On macOS `gemini -s` runs whole in Seatbelt, hooks and all. Each of its profiles lets it write here, and none in `~/.gemini` or `~/Library`. */
export const cacheFolder = ({ env, home }: Context): string => join(env.GEMINI_CLI_HOME || home, ".cache");

/** Holds a folder of chats for each project. */
export const sandboxedChats = (context: Context): string => join(cacheFolder(context), ".gemini", "tmp");
