/**
 * Stage 9: gives blamed lines their notes' ranges, and checks them against the file as it is now. A later commit's diff
 * pairs any equal lines, so `git blame` can trace a person's `}` or `return null;` to an assistant's that it replaced.
 */

import type { BlameOrigin } from "../../git/installed/blame.ts";
import { BLANK, blockEnds, closesBlock, hasWords, indentOf, UNKNOWN, weightOf } from "../../text/line-keys.ts";
import { withoutLooseIdioms } from "../match/accept-run.ts";
import { passageOfRange } from "../match/authored-passage.ts";
import { KeyedLines } from "../match/keyed-lines.ts";
import type { Passage } from "../match/passage.ts";
import { CONVINCING, runThrough } from "../match/run.ts";
import { MARGIN, type Range } from "../notes/note.ts";
import type { BlamedLine } from "./blamed-lines.ts";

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
  const intact = intactLines(lines).map((line) => [line, line.range] as const);
  recheck(lines);
  for (const [line, range] of intact) line.range = range;
}

/** The lines of each range that still stands as its note has it, margins and all. For those the note is final. */
const intactLines = (lines: BlamedLine[]): BlamedLine[] =>
  lines.flatMap(({ range, number }, index) => {
    const isThere = (key: number, offset: number) => key === (lines[index + offset - MARGIN]?.key ?? UNKNOWN);
    if (range?.start !== number || !range.keys.length || !range.keys.every(isThere)) return [];
    return lines.slice(index, index + range.end - number + 1).filter((line) => line.range === range);
  });

function recheck(lines: BlamedLine[]): void {
  if (!lines.some((line) => line.range?.keys.length)) return;
  const file = new KeyedLines(
    lines.map((line) => line.key),
    lines.map((line) => line.text),
  );
  dropLooseIdioms(lines, file);
  const found = new Map<Range, Set<number>>();
  for (const { range, number } of lines) if (range) found.getOrInsertComputed(range, () => new Set()).add(number);
  if (growRuns(lines, found)) dropLooseIdioms(lines, file);
  settlePunctuation(lines, file, found);
}

/** By range, the numbers of its lines that are in the file. */
type Found = Map<Range, Set<number>>;

/** The key of the line that was so many below this one when it was committed. */
const keyAt = ({ range, number }: BlamedLine, step: number) => range?.keys[number - range.start + MARGIN + step];

function dropLooseIdioms(lines: BlamedLine[], file: KeyedLines): void {
  const passages = new Map<Range, Passage>();
  for (let first = 0, next = 1; first < lines.length; first = next++) {
    const { range, number } = lines[first] as BlamedLine;
    if (!range?.keys.length) continue;
    while (lines[next]?.range === range && lines[next]?.number === number + next - first) next++;
    const passage = passages.getOrInsertComputed(range, passageOfRange);
    const shift = first - (number - range.start + MARGIN);
    const support = (own: number[]) => {
      const opener = enclosing(file.texts, own[0] ?? first);
      const isInOwnBlock = opener < first && lines[opener]?.range === range && hasWords(lines[opener]?.key ?? UNKNOWN);
      return isInOwnBlock || saysMuch(own, file);
    };
    const run = runThrough(first - shift, shift, passage, file);
    const { start = 0, end = 0 } = withoutLooseIdioms(run, passage, file, support) ?? {};
    for (let index = first; index < next; index++) {
      const line = lines[index] as BlamedLine;
      if (hasWords(line.key) && (index < start + shift || index >= end + shift)) line.range = undefined;
    }
  }
}

/** Git has found these lines unchanged, so here it does not count against them that the file repeats them. */
function saysMuch(own: number[], { keys, texts }: KeyedLines): boolean {
  const weights = new Map(own.map((line) => [keys[line], weightOf(texts[line] ?? "", CONVINCING)]));
  return weights.values().reduce((sum, weight) => sum + weight, 0) >= 2 * CONVINCING;
}

/** A block's first line is looked for this far up. */
const LONGEST_BLOCK = 200;

/** The line that opens the block that one is in, or -1. */
function enclosing(texts: string[], index: number): number {
  const depth = indentOf(texts[index] ?? "");
  for (let line = index - 1; line >= Math.max(0, index - LONGEST_BLOCK); line--) {
    const indent = indentOf(texts[line] ?? "");
    if (indent >= 0 && indent < depth) return line;
  }
  return -1;
}

/** Gives a range the lines beside it that are as it left them, when git has found those lines nowhere. True if it did. */
function growRuns(lines: BlamedLine[], found: Found): boolean {
  let hasGrown = false;
  for (const step of [1, -1]) {
    for (let index = step > 0 ? 0 : lines.length - 1; lines[index + step]; index += step) {
      const [line, next] = [lines[index] as BlamedLine, lines[index + step] as BlamedLine];
      const [range, number] = [line.range, line.number + step];
      if (!range || next.range || number < range.start || number > range.end || found.get(range)?.has(number)) continue;
      if (keyAt(line, step) !== next.key || (step < 0 && !hasWords(next.key))) continue;
      if (next.key === BLANK && keyAt(line, 2) !== (lines[index + 2]?.key ?? UNKNOWN)) continue;
      Object.assign(next, { range, number });
      found.get(range)?.add(number);
      hasGrown = true;
    }
  }
  return hasGrown;
}

/** A bracket goes with the line that opened it, and a blank line with the lines beside it. */
function settlePunctuation(lines: BlamedLine[], { texts }: KeyedLines, found: Found): void {
  const openers = new Map(Array.from(blockEnds(texts), (end, start) => [end, start]));
  const openerOf = (index: number) => (closesBlock(texts[index] ?? "") ? lines[openers.get(index) ?? -1] : undefined);
  for (const [index, line] of lines.entries()) {
    if (hasWords(line.key)) continue;
    const [above, below, opener] = [lines[index - 1], lines[index + 1], openerOf(index)];
    if (opener) followOpener(line, opener, found);
    if (!line.range?.keys.length) continue;
    const [isCloser, isOrphan] = [closesBlock(line.text), hasLostParagraph(line, below)];
    if ((isCloser ? opener : below)?.range && !(isOrphan && !above?.range)) continue;
    const isAnchored =
      above?.range &&
      (isCloser ? follows(line, above) : !closesReplacedBlock(above, openerOf(index - 1), lines[index - 2]));
    if (isAnchored && !mayBeRetyped(line, below)) continue;
    if (isOrphan || line.number !== line.range.start || keyAt(line, -1) !== above?.key) line.range = undefined;
  }
}

const follows = (line: BlamedLine, above: BlamedLine) =>
  above.origin === line.origin && above.number === line.number - 1;

/** A blank line whose range went on with lines that have gone. */
const hasLostParagraph = (line: BlamedLine, below?: BlamedLine) =>
  line.key === BLANK && keyAt(line, 1) !== below?.key && line.number < (line.range?.end ?? 0);

/** The blank line below an assistant's paragraph may have gone with the next one, and been typed again with another. */
const mayBeRetyped = (line: BlamedLine, below?: BlamedLine) =>
  line.key === BLANK && keyAt(line, 1) && keyAt(line, 1) !== below?.key;

/** Such a bracket anchors nothing below it. */
const closesReplacedBlock = (line: BlamedLine, opener?: BlamedLine, above?: BlamedLine) =>
  opener && opener.origin !== line.origin && keyAt(line, -1) !== above?.key;

/** Gives a bracket to its opener's range if that has lost one like it, and to nobody if a person wrote the opener anew. */
function followOpener(closer: BlamedLine, opener: BlamedLine, found: Found): void {
  const { range } = opener;
  if (!range && opener.origin.authoredAt > closer.origin.authoredAt) closer.range = undefined;
  if (!range || range === closer.range) return;
  for (let number = opener.number + 1; number <= range.end; number++) {
    if (keyAt(opener, number - opener.number) !== closer.key || found.get(range)?.has(number)) continue;
    Object.assign(closer, { range, number });
    found.get(range)?.add(number);
    return;
  }
}
