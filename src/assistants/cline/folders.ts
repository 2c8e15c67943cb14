import { join } from "node:path";
import type { Context } from "../../system/context.ts";

export const clineFolder = ({ env, home }: Context): string => env.CLINE_DIR || join(home, ".cline");

export const dataFolder = (context: Context): string =>
  context.env.CLINE_DATA_DIR || join(clineFolder(context), "data");

export const sessionsFolder = (context: Context): string =>
  context.env.CLINE_SESSION_DATA_DIR || join(dataFolder(context), "sessions");
