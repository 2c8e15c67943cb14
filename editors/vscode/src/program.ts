/** Finding the user's own convtrack. Nothing that a workspace supplies may be run, by us or by the server. */
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { pathWithin, realPath } from "../../../src/system/files.ts";

export interface Surroundings {
  /** The user's `convtrack.path`. */
  setting: string;
  path: string;
  home: string;
  /** The workspace's. */
  folders: string[];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Returns the program and the PATH to run it with, or throws with what the user should do. */
export function findProgram({ setting, path, home, folders }: Surroundings): { program: string; path: string } {
  // Someone who opens their home folder has not been handed it.
  const foreign = folders.map(realPath).filter((folder) => pathWithin(folder, realPath(home)) === undefined);
  const isOwn = (each: string) =>
    isAbsolute(each) && foreign.every((one) => pathWithin(one, realPath(each)) === undefined);
  const own = path.split(delimiter).filter(isOwn);
  const name = process.platform === "win32" ? "convtrack.exe" : "convtrack";
  const candidates = setting
    ? [setting.replace(/^~(?=[\\/])/, () => home)].filter(isAbsolute)
    : [...own, join(home, ".local", "bin")].map((folder) => join(folder, name)).filter(isOwn);
  const program = candidates.find(isProgram);
  if (program) return { program, path: own.join(delimiter) };
  throw new Error(
    setting
      ? "convtrack.path must be the full path of the convtrack program."
      : "convtrack was not found. Install it, or set convtrack.path in your user settings.",
  );
}
