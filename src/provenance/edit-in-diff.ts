/** Tells whether an edit is in a diff, or was discarded. It decides which prompts a commit carries, not who wrote a line. */

import type { FileDiff } from "../model/change.ts";
import type { EditRow } from "../store/rows.ts";
import { weightOf } from "../text/line-keys.ts";
import { changedLines } from "../text/lines.ts";
import { joinedTokens } from "../text/same-line.ts";

/** A line with this many letters and digits is not there by chance. */
const TELLING_LENGTH = 16;
/** How many of an edit's lines are looked for across line breaks, which costs a search each. */
const MAX_SEARCHES = 200;

const weight = (text: string): number => weightOf(text, Infinity);
const isWorded = (line: string): boolean => weightOf(line, 1) > 0;

type Traceable = Pick<EditRow, "type" | "before" | "after">;

/** Whether the text of the file is needed to judge an edit. */
export const hasText = (edit: Traceable): boolean => edit.after !== null;

function haystack(lines: string[]) {
  const set = new Set(lines);
  const joined = lines.join("");
  return (line: string, index: number) => set.has(line) || (index < MAX_SEARCHES && joined.includes(line));
}

/** `whole` asks for every line of the edit, rather than enough to show that it was kept. */
export type Tracer = (edit: Traceable, whole?: boolean) => boolean;

export function tracer({ before, after, opaque, from }: FileDiff): Tracer {
  const differs = opaque || from !== undefined || before?.replaceAll("\r", "") !== after?.replaceAll("\r", "");
  if (!differs) return () => false;
  const diff = changedLines(before ?? "", after ?? "", joinedTokens);
  const [isAdded, isRemoved] = [haystack(diff.added), haystack(diff.removed)];

  return (edit, whole = false) => {
    if (edit.type === "delete") return after === null;
    if (edit.type === "move") return before === null || from !== undefined;
    if (opaque || edit.after === null) return !whole;
    // What was redacted is unknown, so the text on each side of it is looked for by itself.
    const pieces = (text: string) => text.replace(/\[REDACTED[^\]\n]{0,40}\]/g, "\n");
    const old = edit.before ?? (edit.type === "write" ? (before ?? "") : "");
    const { added, removed } = changedLines(pieces(old), pieces(edit.after), joinedTokens);
    const [newLines, oldLines] = [added.filter(isWorded), removed.filter(isWorded)];
    const lines = newLines.length ? newLines : oldLines;
    // An edit of spacing, punctuation or order leaves nothing to look for.
    if (lines.length === 0) return !whole && after !== null;
    const found = lines.filter(newLines.length ? isAdded : isRemoved);
    const length = weight(found.join(""));
    if (whole) return found.length === lines.length && length >= TELLING_LENGTH;
    return found.some((line) => weight(line) >= TELLING_LENGTH) || length * 2 >= weight(lines.join(""));
  };
}
