/** Transcripts may come from any machine, so their paths are compared as text, with forward slashes. */
import { posix, win32 } from "node:path";

const WINDOWS = /^([a-z]:[\\/]|\\\\)/i;

export const portable = (path: string): string =>
  WINDOWS.test(path)
    ? win32
        .normalize(path.replace(/^\\\\\?\\(?=.:)/, ""))
        .replaceAll("\\", "/")
        .replace(/^.:/, (drive) => drive.toUpperCase())
        .replace(/\/$/, "")
    : path.replace(/(?<=.)\/$/, "");

/** A path as an assistant gave it, made absolute if the folder that it worked in is known. */
export function resolveFrom(cwd: string, path: string): string {
  if (WINDOWS.test(path) || path.startsWith("/")) return WINDOWS.test(path) ? portable(path) : posix.normalize(path);
  return WINDOWS.test(cwd) ? portable(win32.join(cwd, path)) : posix.join(cwd, path);
}

/** `path` without `folder` and its slash, or undefined if it lies elsewhere. The folder `""` holds relative paths. */
export function inside(folder: string, path: string): string | undefined {
  if (folder === "") return /^(\/|.:\/)/.test(path) ? undefined : path;
  return path.startsWith(folder) && (path[folder.length] ?? "/") === "/" ? path.slice(folder.length + 1) : undefined;
}
