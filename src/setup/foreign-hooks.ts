/**
 * A git hook that cannot take lines of shell (another language, a symlink, a disabled file) moves to a folder beside
 * the hooks folder, and a stub calls it there. It keeps its name, its depth and links to its neighbours, since hooks
 * find their way by all three.
 */

import { isUtf8 } from "node:buffer";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isLink, readText } from "../system/files.ts";
import { shQuote } from "./command-lines.ts";
import { LFS_PADDING } from "./lfs.ts";
import { SHEBANG } from "./pieces.ts";

/** What pre-commit and lefthook rename a hook to when they take its place. */
const displacedNames = (hook: string): string[] => [`${hook}.legacy`, `${hook}.old`];

export const asideFolder = (hooksFolder: string): string => `${hooksFolder}.convtrack`;

const asidePath = (hook: string): string => join(asideFolder(dirname(hook)), basename(hook));

/** Where a hook that holds our lines may have been moved to. */
export const formerHooks = (hook: string): string[] => [...displacedNames(hook), asidePath(hook)];

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const linkTo = (folder: string, name: string): string => `../${basename(folder)}/${name}`;

export function isForeign(hook: string): boolean {
  const entry = entryAt(hook);
  if (!entry) return false;
  if (!entry.isFile() || (process.platform !== "win32" && !(entry.mode & 0o100))) return true;
  const bytes = readFileSync(hook);
  if (!isUtf8(bytes)) return true;
  const text = bytes.toString();
  return !text.startsWith(LFS_PADDING) && !/^#! ?\S*[/](env +)?(ba|da)?sh( [^\r\n]*)?\n/.test(text);
}

export function stubOf(hook: string): string {
  const moved = `"\${0%/*}"/${shQuote(linkTo(asideFolder(dirname(hook)), basename(hook)))}`;
  return `${SHEBANG}[ ! -x ${moved} ] || exec ${moved} "$@"\n`;
}

export function moveAside(hook: string): void {
  const folder = dirname(hook);
  mkdirSync(asideFolder(folder), { recursive: true });
  renameSync(hook, asidePath(hook));
  if (process.platform === "win32") return;
  for (const name of readdirSync(folder)) {
    const link = asidePath(join(folder, name));
    if (!name.endsWith(".sample") && !entryAt(link)) symlinkSync(linkTo(folder, name), link);
  }
}

/** Puts a hook back in place of its stub, wherever a hook manager has put that since. */
export function moveBack(hook: string): void {
  const folder = dirname(hook);
  if (!entryAt(asideFolder(folder))) return;
  const stub = [hook, ...displacedNames(hook)].find((path) => readText(path) === stubOf(hook));
  if (stub && entryAt(asidePath(hook))) renameSync(asidePath(hook), stub);
  else if (stub) rmSync(stub);
  const isOurLink = (name: string) => {
    const path = asidePath(join(folder, name));
    return isLink(path) && readlinkSync(path) === linkTo(folder, name);
  };
  const left = readdirSync(asideFolder(folder));
  if (!left.every(isOurLink)) return;
  for (const name of left) rmSync(join(asideFolder(folder), name));
  rmdirSync(asideFolder(folder));
}
