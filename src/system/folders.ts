import { join, resolve } from "node:path";
import type { Context } from "./context.ts";
import { platformOf } from "./platform.ts";

/** Holds the store, the inbox and the log. */
export function dataFolder(context: Context): string {
  const { CONVTRACK_HOME: chosen } = context.env;
  return chosen ? resolve(context.cwd, chosen) : join(platformOf(context).dataHome(context), "convtrack");
}

/** Holds the user's own settings. */
export const configFolder = (context: Context): string => join(platformOf(context).configHome(context), "convtrack");

/** For the temporary files of whoever holds the worker's lock. The next holder empties it, so a kill leaves no litter. */
export const scratchFolder = (context: Context): string => join(dataFolder(context), "scratch");

/** Holds each hand-off brief while the assistant that it was written for runs. */
export const briefsFolder = (context: Context): string => join(dataFolder(context), "briefs");
