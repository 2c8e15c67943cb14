import type { BlameOrigin } from "../git/installed/blame.ts";
import type { BlamedLine } from "./git-blame.ts";
import { mendLookAlikes } from "./look-alikes.ts";
import { MARGIN, type Range } from "./notes/note.ts";

/** Gives each line the range that credits it in the version that it came from. */
export function creditLines(lines: BlamedLine[], rangesOf: (origin: BlameOrigin) => Range[] | undefined): void {
  for (const [origin, own] of Map.groupBy(lines, (line) => line.origin)) {
    const ranges = (rangesOf(origin) ?? [])
      .filter(({ path }) => path === origin.path)
      .sort((a, b) => a.start - b.start);
    let next = 0;
    for (const line of own.sort((a, b) => a.number - b.number)) {
      while ((ranges[next]?.end ?? Infinity) < line.number) next++;
      const range = ranges[next];
      if (!range || range.start > line.number) continue;
      // Git looks through a space taken out of a string and, with `blame.ignoreRevsFile`, through any change.
      if (range.keys.length === 0 || range.keys[line.number - range.start + MARGIN] === line.key) line.range = range;
    }
  }
  mendLookAlikes(lines);
}
