/** Where things are in `.talk/`. A clone can bring symlinks with it, so every path is checked before it is used. */

import { join, resolve } from "node:path";
import { staysInside } from "../config/load.ts";
import type { Settings } from "../config/settings.ts";
import type { Checkout } from "../git/checkout.ts";
import { Failure } from "../system/failure.ts";
import { isLink, pathWithin, readText, realPath } from "../system/files.ts";

export const CONVERSATIONS = "conversations";
export const INDEX = "index.md";
export const TEMPLATE = "templates/conversation-template.md";

export const summaryName = (id: string): string => `${CONVERSATIONS}/${id}.md`;

export const isSummaryPath = (path: string): boolean => /(^|\/)conversations\/\d{4}-\d\d-\d\dT[\d-]+Z\.md$/.test(path);

export interface TalkFolder {
  /** Absolute, and free of symlinks. */
  path: string;
  /** The checkout that holds it, with its path from there. Absent if git cannot see it. */
  within?: { checkout: Checkout; path: string };
}

/** A checkout, or the working directory of a session that has none. */
type Home = Checkout | string;
type TalkSetting = Pick<Settings, "talkDirectory">;

/** The folder need not exist. */
export function findTalk(home: Home, { talkDirectory }: TalkSetting): TalkFolder | undefined {
  const root = typeof home === "string" ? realPath(home) : home.root;
  const named = resolve(root, talkDirectory);
  const path = realPath(named);
  const inner = pathWithin(root, named) ?? pathWithin(root, path);
  // Only the user's own settings can name a folder elsewhere.
  if (inner === undefined) return { path };
  // Even a link that stays inside could lead to a web root.
  if (isLinked({ path: root }, inner) || !staysInside({ root } as Checkout, path)) return undefined;
  return typeof home === "string" ? { path } : { path, within: { checkout: home, path: inner } };
}

export function locateTalk(home: Home, settings: TalkSetting): TalkFolder {
  const folder = findTalk(home, settings);
  if (folder) return folder;
  const named = resolve(typeof home === "string" ? home : home.root, settings.talkDirectory);
  throw new Failure(`${named} is a link or is no folder of the project's, so nothing is kept in it`, {
    hint: "Replace it with a folder, or set talkDirectory.",
  });
}

/** Whether a name in the folder is reached through a symlink. Even one that stays inside could lead to `.env`. */
export function isLinked(folder: TalkFolder, name: string): boolean {
  const parts = name.split("/");
  return parts.some((_, index) => isLink(join(folder.path, ...parts.slice(0, index + 1))));
}

/** The path at which to write a name. */
export function talkPath(folder: TalkFolder, name: string): string {
  const path = join(folder.path, name);
  if (!isLinked(folder, name)) return path;
  throw new Failure(`${path} is, or is under, a symbolic link, which convtrack does not write through`, {
    hint: "Remove the link.",
  });
}

export const readTalk = (folder: TalkFolder, name: string): string | undefined =>
  isLinked(folder, name) ? undefined : readText(join(folder.path, name));
