/** Keeps summaries out of git's sight, or lets it see them. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readText, realPath, writeAtomically } from "../system/files.ts";
import { CONVERSATIONS, INDEX, readTalk, type TalkFolder, talkPath } from "./folder.ts";

const HEADING = "# convtrack: summaries hold prompts";
const OWN_IGNORE_FILE = `${HEADING}\n/.gitignore\n/${CONVERSATIONS}/\n/${INDEX}\n`;

/** A file with the text that it should have; null if it should not exist. */
export interface FileChange {
  path: string;
  text: string | null;
}

export function applyChange({ path, text }: FileChange): void {
  if (text === null) rmSync(path, { force: true });
  else writeAtomically(path, text);
}

/** What it takes to hide the folder's summaries from git, or to show them. */
export function visibilityChanges(folder: TalkFolder, hidden: boolean): FileChange[] {
  const changes = excludeChange(folder, hidden);
  if (!hidden && readTalk(folder, ".gitignore") === OWN_IGNORE_FILE) {
    changes.push({ path: talkPath(folder, ".gitignore"), text: null });
  }
  return changes;
}

/** A path as a pattern of git's that matches nothing else. */
export const literalGlob = (path: string): string => path.replace(/[\\*?[]/g, "\\$&");

function excludeChange({ within }: TalkFolder, hidden: boolean): FileChange[] {
  if (!within) return [];
  const path = realPath(join(within.checkout.commonDir, "info", "exclude"));
  const prefix = `/${literalGlob(within.path)}`;
  const lines = [HEADING, `${prefix}/${CONVERSATIONS}/`, `${prefix}/${INDEX}`];
  const block = new RegExp(`^${lines.map((line) => RegExp.escape(line)).join("\\r?\\n")}(\\r?\\n|$)`, "m");
  const text = readText(path) ?? "";
  if (block.test(text) === hidden) return [];
  if (!hidden) return [{ path, text: text.replace(block, "") }];
  return [{ path, text: `${text}${/[^\n]$/.test(text) ? "\n" : ""}${lines.join("\n")}\n` }];
}

/** For when `info/exclude` is not enough: there is no repository yet, or a rule such as `!*.md` outranks it. */
export function addOwnIgnoreFile(folder: TalkFolder): void {
  const path = talkPath(folder, ".gitignore");
  if (readText(path) === undefined) writeAtomically(path, OWN_IGNORE_FILE);
}
