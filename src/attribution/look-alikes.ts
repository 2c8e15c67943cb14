/**
 * A diff pairs any equal lines, so `git blame` can trace a person's `}` or `return null;` to an assistant's that it
 * replaced, or that it sits beside. This puts that right, going by the lines that the note has around it.
 */
import { NEIGHBOURS, REACH } from "./limits.ts";
import { BLANK, blockEnds, closesBlock, hasWords, UNKNOWN, weightOf } from "./match/lines.ts";
import { MARGIN, type Range } from "./notes/note.ts";
import type { TracedLine } from "./traced.ts";

export function mendLookAlikes(lines: TracedLine[]): void {
  if (!lines.some((line) => line.range?.keys.length)) return;
  const texts = lines.map((line) => line.text);
  const keys = lines.map((line) => line.key);
  const openers = new Map(blockEnds(texts).map((end, start) => [end, start]));
  dropStrandedIdioms(lines, keys, openers);
  growRuns(lines, keys);
  dropDoubles(lines, keys, 1);
  dropDoubles(lines, keys, -1);

  // A bracket holds nothing in place once the block that it closed has been replaced.
  const isLoose = (index: number) => {
    const line = lines[index] as TracedLine;
    const opener = closesBlock(line.text) ? lines[openers.get(index) ?? -1] : undefined;
    return opener && opener.origin !== line.origin && keyAt(line, -1) !== keys[index - 1];
  };
  for (const [index, line] of lines.entries()) {
    if (hasWords(keys[index] ?? UNKNOWN)) continue;
    const isCloser = closesBlock(line.text);
    const [above, partner] = [lines[index - 1], lines[isCloser ? (openers.get(index) ?? -1) : index + 1]];
    const followsAbove = above?.range && above.number < above.range.end && keyAt(above, 1) === keys[index];
    if (isCloser && followsAbove && partner?.range === above.range) {
      Object.assign(line, { range: above.range, number: above.number + 1 });
    }
    const { range, number } = line;
    const isHeldFromAbove =
      above?.range && (isCloser ? above.origin === line.origin && above.number === number - 1 : !isLoose(index - 1));
    // The blank line below an assistant's paragraph may have gone with the next one, and been typed again with another.
    const isSeam = line.key === BLANK && number === range?.end && keyAt(line, 1) && keyAt(line, 1) !== keys[index + 1];
    if (!range?.keys.length || partner?.range || (isHeldFromAbove && !isSeam)) continue;
    const isOrphan = line.key === BLANK && number < range.end && keyAt(line, 1) !== keys[index + 1];
    if (number !== range.start || keyAt(line, -1) !== keys[index - 1] || isOrphan) line.range = undefined;
  }
}

/** The key of the line that was so many below this one when it was committed. */
const keyAt = ({ range, number }: TracedLine, step: number) => range?.keys[number - range.start + MARGIN + step];

/** A line with no more weight than this, such as `return null;`, might end anyone's function. */
const SHORT = 10;

/**
 * Drops each run of common lines that has lost its old neighbours, or is now in another function than they are. One
 * that closes a block which a person opened answers to the neighbours above it alone, and only to those that are rare.
 */
function dropStrandedIdioms(lines: TracedLine[], keys: number[], openers: Map<number, number>): void {
  const copies = new Map<number, number>();
  for (const key of keys) copies.set(key, (copies.get(key) ?? 0) + 1);
  const blocks = outerBlocks(openers, lines.length);
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const { range, number } = lines[start] as TracedLine;
    if (!range?.keys.length) continue;
    const block = blocks[start];
    const stop = block && block.first < start ? block.last + 1 : lines.length;
    while (end < stop && lines[end]?.range === range && lines[end]?.number === number + end - start) end++;
    // An assistant that rewrote the lines above these kept them.
    if (lines[start - 1]?.range) continue;

    const run = lines.slice(start, end);
    const isCommon = ({ text, key }: TracedLine) => copies.get(key) !== 1 || weightOf(text, SHORT + 1) <= SHORT;
    if (!run.every(isCommon)) continue;
    const own = new Set(keys.slice(start, end).filter(hasWords));
    if (own.size === 0) continue;
    const isTail = run.some(({ text }, step) => {
      const opener = closesBlock(text) ? (openers.get(start + step) ?? start) : start;
      return opener < start && !lines[opener]?.range;
    });

    const offset = number - range.start + MARGIN;
    const around = range.keys.slice(Math.max(0, offset - NEIGHBOURS), offset + (isTail ? 0 : run.length + NEIGHBOURS));
    const witnesses = around.filter((key) => hasWords(key) && !own.has(key));
    const near = new Set(
      keys.slice(Math.max(block?.first ?? 0, start - REACH), Math.min((block?.last ?? Infinity) + 1, end + REACH)),
    );
    const isThere = (key: number) => near.has(key) && (!isTail || copies.get(key) === 1);
    if (witnesses.length > 0 && !witnesses.some(isThere)) for (const line of run) line.range = undefined;
  }
}

/** For each line, the outermost block that it is in, with the lines that open and close it. */
function outerBlocks(openers: Map<number, number>, count: number) {
  const blocks = new Array<{ first: number; last: number } | undefined>(count);
  for (let last = count - 1; last > 0; last--) {
    const first = openers.get(last) ?? last;
    if (last - first < 2) continue;
    blocks.fill({ first, last }, first, last + 1);
    last = first;
  }
  return blocks;
}

/** Drops lines that have lost a neighbour to a copy of themselves nearby: either of the two may be the old ones. */
function dropDoubles(lines: TracedLine[], keys: number[], step: 1 | -1): void {
  for (const [index, line] of lines.entries()) {
    const { range } = line;
    const neighbour = range?.keys.length ? keyAt(line, step) : UNKNOWN;
    if (!neighbour || neighbour === keys[index + step]) continue;
    for (let distance = 1; distance <= REACH; distance++) {
      const run: TracedLine[] = [];
      for (let at = index; lines[at]?.range === range; at -= step) {
        const copy = lines[at + distance * step];
        if (!copy || copy.range || copy.key !== keys[at]) break;
        run.push(lines[at] as TracedLine);
      }
      // Right beside its copy, it is as much in doubt when the neighbour has gone from both.
      const isBeside = run.length === distance && keyAt(line, -distance * step) !== keys[index - distance * step];
      if (!run.some(({ key }) => hasWords(key)) || !(isBeside || keys[index + (distance + 1) * step] === neighbour))
        continue;
      for (const each of run) each.range = undefined;
      break;
    }
  }
}

/** Gives a range the lines beside it that are as it left them, when git has found those lines nowhere in the file. */
function growRuns(lines: TracedLine[], keys: number[]): void {
  const found = new Map<Range, Set<number>>();
  for (const { range, number } of lines) if (range) found.getOrInsertComputed(range, () => new Set()).add(number);
  for (const step of [1, -1]) {
    for (let index = step > 0 ? 0 : lines.length - 1; lines[index + step]; index += step) {
      const [line, next] = [lines[index] as TracedLine, lines[index + step] as TracedLine];
      const [range, number] = [line.range, line.number + step];
      if (!range || next.range || number < range.start || number > range.end || found.get(range)?.has(number)) continue;
      if (keyAt(line, step) !== keys[index + step] || (step < 0 && !hasWords(keys[index + step] ?? UNKNOWN))) continue;
      Object.assign(next, { range, number });
      found.get(range)?.add(number);
    }
  }
}
