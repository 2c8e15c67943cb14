import { join, resolve } from "node:path";
import type { Context } from "./context.ts";

/** Holds the store, the inbox and the log. */
export function dataFolder({ env, home, platform, cwd }: Context): string {
  if (env.CONVTRACK_HOME) return resolve(cwd, env.CONVTRACK_HOME);
  if (platform === "win32") return join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "convtrack");
  if (platform === "darwin") return join(home, "Library", "Application Support", "convtrack");
  return join(env.XDG_DATA_HOME || join(home, ".local", "share"), "convtrack");
}

/** Holds the user's own settings. */
export function configFolder({ env, home, platform }: Context): string {
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "convtrack");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "convtrack");
}

/** For the temporary files of whoever holds the worker's lock. The next holder empties it, so a kill leaves no litter. */
export const scratchFolder = (context: Context): string => join(dataFolder(context), "scratch");
