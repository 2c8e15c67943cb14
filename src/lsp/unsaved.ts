import { splitLines } from "../text/line-keys.ts";
import { trimmed } from "../text/same-line.ts";

/** For each line of an editor's text, the index of the saved line that it still is, or -1. Indenting is no change. */
export function savedIndexes(saved: string[], text: string): number[] {
  let next = 0;
  return Bun.diff.arrays(saved.map(trimmed), splitLines(text).map(trimmed)).flatMap(({ added, removed, count }) => {
    const first = next;
    if (!added) next += count;
    return removed ? [] : Array.from({ length: count }, (_, step) => (added ? -1 : first + step));
  });
}
