import { type Dirent, readdirSync } from "node:fs";
import { basename, sep } from "node:path";

/** What a folder holds; nothing if it is missing or closed to us, as an assistant's folders often are. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The paths of a folder's subfolders, and of links that may lead to one. */
export const foldersIn = (folder: string): string[] =>
  entriesOf(folder)
    .filter((entry) => !entry.isFile())
    .map((entry) => folder + sep + entry.name);

/** The files whose names match, in a folder and up to `depth` levels below it. */
export function filesIn(folder: string, name: RegExp, depth = 0): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = folder + sep + entry.name;
    if (!entry.isDirectory() && name.test(entry.name)) return path;
    return depth > 0 && !entry.isFile() ? filesIn(path, name, depth - 1) : [];
  });
}

/** A transcript's file name without its extensions. */
export const stemOf = (path: string): string => basename(path).replace(/(\.jsonl?)?(\.\w+)?$/, "");

export const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
