/** What differs from one operating system to the next. Hooks load this, so it loads nothing until it is asked. */
import { join } from "node:path";
import type { Context } from "./context.ts";
import type { GitProcess } from "./processes.ts";

interface Platform {
  /** Where programs keep their data, and their settings. */
  dataHome(context: Context): string;
  configHome(context: Context): string;
  /** git can list in NFC the names that the disk has in NFD. */
  composesNames: boolean;
  /** The nearest git at or above a running process. Undefined if there is none, or if the system will not say. */
  nearestGit(context: Context, pid: number): GitProcess | undefined;
  /** `nearestGit` takes long enough for a person to notice. */
  isSlowToAsk: boolean;
}

function processes() {
  const { gitInProc, gitInPs, gitInCim }: typeof import("./processes.ts") = require("./processes.ts");
  return { gitInProc, gitInPs, gitInCim };
}

const LINUX: Platform = {
  dataHome: ({ env, home }) => env.XDG_DATA_HOME || join(home, ".local", "share"),
  configHome: ({ env, home }) => env.XDG_CONFIG_HOME || join(home, ".config"),
  composesNames: false,
  nearestGit: (_, pid) => processes().gitInProc(pid),
  isSlowToAsk: false,
};

const MACOS: Platform = {
  ...LINUX,
  dataHome: ({ home }) => join(home, "Library", "Application Support"),
  composesNames: true,
  nearestGit: (_, pid) => processes().gitInPs(pid),
};

const WINDOWS: Platform = {
  dataHome: ({ env, home }) => env.LOCALAPPDATA || join(home, "AppData", "Local"),
  configHome: ({ env, home }) => env.APPDATA || join(home, "AppData", "Roaming"),
  composesNames: false,
  nearestGit: ({ env }, pid) => processes().gitInCim(env, pid),
  isSlowToAsk: true,
};

export const platformOf = ({ platform }: Context): Platform =>
  platform === "darwin" ? MACOS : platform === "win32" ? WINDOWS : LINUX;
