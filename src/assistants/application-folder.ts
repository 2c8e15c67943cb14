import { join } from "node:path";
import type { Context } from "../system/context.ts";

/** Where a desktop application keeps a user's settings. */
export function applicationFolder({ env, home, platform }: Context, name: string): string {
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), name);
  if (platform === "darwin") return join(home, "Library", "Application Support", name);
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), name);
}
