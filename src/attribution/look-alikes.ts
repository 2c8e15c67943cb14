/**
 * A diff pairs any equal lines, so `git blame` can trace a person's `}` or `return null;` to an assistant's that it
 * replaced, or that it sits beside. This puts that right, going by the lines that the note has around it.
 */

import { BLANK, blockEnds, closesBlock, hasWords, indentOf, UNKNOWN, weightOf } from "../text/line-keys.ts";
import type { BlamedLine } from "./git-blame.ts";
import { KeyedLines } from "./match/keyed-lines.ts";
import type { Passage } from "./match/passage.ts";
import { CONVINCING, runThrough } from "./match/run.ts";
import { passageOfRange } from "./match/source.ts";
import { trusted } from "./match/trust.ts";
import { MARGIN, type Range } from "./notes/note.ts";

export function mendLookAlikes(lines: BlamedLine[]): void {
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
    const vouch = (own: number[]) => {
      const opener = enclosing(file.texts, own[0] ?? first);
      const isAtHome = opener < first && lines[opener]?.range === range && hasWords(lines[opener]?.key ?? UNKNOWN);
      return isAtHome || saysMuch(own, file);
    };
    const run = runThrough(first - shift, shift, passage, file);
    const { start = 0, end = 0 } = trusted(run, passage, file, vouch) ?? {};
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
function settlePunctuation(lines: BlamedLine[], { keys, texts }: KeyedLines, found: Found): void {
  const openers = new Map(
    blockEnds(texts)
      .entries()
      .map(([start, end]) => [end, start]),
  );
  const openerOf = (index: number) => (closesBlock(texts[index] ?? "") ? lines[openers.get(index) ?? -1] : undefined);
  // A bracket holds nothing in place once the block that it closed has been replaced.
  const isLoose = (index: number) => {
    const [line, opener] = [lines[index] as BlamedLine, openerOf(index)];
    return opener && opener.origin !== line.origin && keyAt(line, -1) !== keys[index - 1];
  };
  for (const [index, line] of lines.entries()) {
    if (hasWords(line.key)) continue;
    const [above, opener] = [lines[index - 1], openerOf(index)];
    if (opener) followOpener(line, opener, found);
    const { range, number } = line;
    if (!range?.keys.length) continue;
    const isCloser = closesBlock(line.text);
    const hasLostNext = line.key === BLANK && keyAt(line, 1) !== keys[index + 1];
    // The paragraph that it came with has gone.
    const isOrphan = hasLostNext && number < range.end;
    if ((isCloser ? opener : lines[index + 1])?.range && !(isOrphan && !above?.range)) continue;
    const isHeldFromAbove =
      above?.range && (isCloser ? above.origin === line.origin && above.number === number - 1 : !isLoose(index - 1));
    // The blank line below an assistant's paragraph may have gone with the next one, and been typed again with another.
    if (isHeldFromAbove && !(hasLostNext && keyAt(line, 1))) continue;
    if (number !== range.start || keyAt(line, -1) !== keys[index - 1] || isOrphan) line.range = undefined;
  }
}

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
