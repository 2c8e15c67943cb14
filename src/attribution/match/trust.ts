/** How much of a run is its writer's, and not a look-alike. The matcher and `blame` both go by this. */

import { BLANK, closesBlock, hasWords, indentOf, UNKNOWN } from "../../text/line-keys.ts";
import type { KeyedLines } from "./keyed-lines.ts";
import type { Passage } from "./passage.ts";
import { CONVINCING, DISTINCT, isUnbroken, REACH, type Run, runOf } from "./run.ts";

/** So many written lines in a row are believed even in a file that repeats them all. */
const LONG = 12;

/** Whether something other than their neighbours speaks for some lines of the file. */
type Voucher = (lines: number[]) => boolean;

/** What lies between two distinct lines of a run is certain. The idioms at either end stay only if they are held. */
export function trusted(run: Run, past: Passage, file: KeyedLines, vouch?: Voucher): Run | undefined {
  const isWhole = isUnbroken(run, past, file);
  if (isWhole && !past.written[0] && !past.written.at(-1)) return run;
  const { start, end, shift } = run;
  let [first, last] = [start, end];
  while (first < end && file.proof(first + shift) < DISTINCT) first++;
  while (last > first && file.proof(last - 1 + shift) < DISTINCT) last--;
  if (first === end) return held(run, past, file, isWhole ? () => true : vouch);
  if (isWhole) return run;
  const head = held(runOf(start, first, shift, file), past, file, vouch);
  const tail = held(runOf(last, end, shift, file), past, file, vouch);
  return runOf(head?.start ?? first, tail?.end ?? last, shift, file);
}

/**
 * Idioms are held by a distinct neighbour that is still in their block, or by `vouch`.
 * Those that a copy could be taken for are cut off.
 */
function held(run: Run, past: Passage, file: KeyedLines, vouch?: Voucher): Run | undefined {
  const { start, end, shift, proof } = run;
  const words: number[] = [];
  for (let index = start; index < end; index++) if (hasWords(past.keys[index] ?? UNKNOWN)) words.push(index);
  const own = words.filter((index) => past.written[index]);
  if (own.length === 0 || own.length >= LONG) return run;
  const depth = words.reduce((least, index) => Math.min(least, indentOf(file.texts[index + shift] ?? "")), Infinity);
  const above = sideOf(run, own[0] ?? start, -1, depth, past, file);
  const below = sideOf(run, own.at(-1) ?? end, 1, depth, past, file);
  const hasCrossed = (from: Side, to: Side) =>
    to.distinct.some((key) => from.before.includes(key) && !to.before.includes(key));
  if (hasCrossed(above, below) || hasCrossed(below, above)) return undefined;
  const isVouchedFor = above.hasWitness || below.hasWitness || vouch?.(own.map((index) => index + shift));
  if (!isVouchedFor && proof < 2 * CONVINCING) return undefined;
  const keys = words.map((index) => past.keys[index] ?? UNKNOWN);
  const [top, bottom] = [inDoubt(keys, above), inDoubt(keys.toReversed(), below)];
  if (top + bottom >= words.length) return undefined;
  return runOf(top ? (words[top] ?? end) : start, bottom ? (words.at(-bottom) ?? start) : end, shift, file);
}

/** The keys on one side of a run, nearest first. */
interface Side {
  /** Those that were remembered. */
  before: number[];
  /** Those that are there now and are distinct. */
  distinct: number[];
  hasWitness: boolean;
  /** Those with words between the run and its witness: as they were, those of them that were not written, and now. */
  gap: { before: number[]; unwritten: number[]; now: number[] };
}

function sideOf(
  { start, end, shift }: Run,
  from: number,
  step: 1 | -1,
  depth: number,
  past: Passage,
  file: KeyedLines,
): Side {
  const inRun = step < 0 ? from - start : end - 1 - from;
  const lines = blockFrom(file.texts, from + shift, step, depth);
  const now = lines.map((line) => file.keys[line] ?? UNKNOWN);
  const before: number[] = [];
  // Keys say nothing of indentation, so a block is taken to have ended at a blank line.
  for (let index = from + step; before.length < REACH && past.keys[index]; index += step) {
    if (past.keys[index] === BLANK && depth > 0 && before.length >= inRun) break;
    before.push(past.keys[index] ?? UNKNOWN);
  }
  const distinct = now.filter((_, at) => file.proof(lines[at] ?? 0) >= DISTINCT);
  const witness = distinct.find((key) => before.includes(key));
  const gapOf = (keys: number[]) =>
    now.length < inRun ? [] : keys.slice(inRun, witness ? keys.indexOf(witness) : undefined);
  const unwritten = gapOf(before).filter((_, at) => !past.written[from + step * (inRun + at + 1)]);
  const gap = {
    before: gapOf(before).filter(hasWords),
    unwritten: unwritten.filter(hasWords),
    now: gapOf(now).filter(hasWords),
  };
  return { before, distinct, hasWitness: witness !== undefined, gap };
}

/** How many lines, from one end of a run, fit just as well further out: there, or where they were remembered. */
function inDoubt(inwards: number[], { gap }: Side): number {
  const fitting = (others: number[], beyond: number[]) => {
    // Everything is pushed as far out as it will go, and the first line that stays where it is holds the rest.
    const room = [...inwards.toReversed(), ...beyond];
    let limit = room.length;
    const push = (key: number, from: number) => {
      const at = room.lastIndexOf(key, limit - 1);
      if (at >= from) limit = at;
      return at >= from;
    };
    for (const key of others.toReversed()) push(key, inwards.length);
    const fixed = inwards.findIndex((key, at) => !push(key, inwards.length - at));
    return fixed < 0 ? inwards.length : fixed;
  };
  return Math.max(fitting(gap.before, gap.now), fitting(gap.now, gap.unwritten));
}

/**
 * The lines after one, going up or down, that are in a block of that depth. Going up, they include the line that opens
 * it and, since someone may have reworded or added that one, the plain lines above it in the block around.
 */
function blockFrom(texts: string[], from: number, step: 1 | -1, depth: number): number[] {
  const lines: number[] = [];
  let outer: number | undefined;
  for (let line = from + step; lines.length < REACH && line in texts; line += step) {
    const indent = indentOf(texts[line] ?? "");
    const isOutside = indent >= 0 && indent < (outer ?? depth);
    if (step > 0 ? isOutside : outer !== undefined && (indent < 0 || closesBlock(texts[line] ?? ""))) break;
    lines.push(line);
    if (isOutside && (outer !== undefined || indent === 0)) break;
    if (isOutside) outer = indent;
  }
  return lines;
}
