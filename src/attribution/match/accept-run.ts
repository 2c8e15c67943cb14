/** Stage 4: tells a run of lines that an assistant wrote from a common line or two that anyone might have typed. */

import { BLANK, closesBlock, hasWords, indentOf, keyOf, UNKNOWN } from "../../text/line-keys.ts";
import type { KeyedLines } from "./keyed-lines.ts";
import type { Passage } from "./passage.ts";
import { CONVINCING, isUnbroken, REACH, type Run, runOf } from "./run.ts";
import type { Target } from "./target.ts";

/** So many written lines in a row are accepted even in a file that repeats them all. */
const LONG = 12;

/** Unchanged lines need this much proof to say where an edit was made. */
const PROOF_OF_PLACE = 12;

/** As much of a run as is its writer's. */
export type Accept = (run: Run, passage: Passage, target: Target) => Run | undefined;

export const acceptRun: Accept = (run, passage, target) => {
  if (passage.words.length === 0) return isPunctuationInPlace(run, passage, target) ? run : undefined;
  if (isFileOfIdioms(run, passage, target)) return run;
  return withoutLooseIdioms(run, passage, target) ?? (replacesSameLine(run, passage, target) ? run : undefined);
};

/** Accepts only the whole of an edit, between the very lines that it was made between. No copy of it would be. */
export const acceptInPlace: Accept = (run, passage, target) => {
  const { start, end, shift } = run;
  const { keys, written, words } = passage;
  if (!isUnbroken(run, passage, target) || !holdsAllWords(run, passage)) return undefined;
  if (isSameFile(run, passage, target)) return run;
  const own = new Set(words.map((index) => keys[index]));
  let proof = 0;
  for (let index = start; index < end; index++) {
    if (!written[index] && !own.has(keys[index]) && !target.added[index + shift]) proof += target.proof(index + shift);
  }
  return proof >= PROOF_OF_PLACE ? run : undefined;
};

/** With only punctuation written, the lines on both sides of it have to agree, and to say where it is. */
function isPunctuationInPlace(run: Run, passage: Passage, target: Target): boolean {
  const [{ start, end, shift, proof }, { keys, written }] = [run, passage];
  const [first, last] = [written.indexOf(true), written.lastIndexOf(true)];
  if (start > (keys[first - 1] ? first - 1 : first) || end <= (keys[last + 1] ? last + 1 : last)) return false;
  const isDistinct = (_: number, offset: number) => target.isDistinct(start + shift + offset);
  return (proof > 0 && isUnbroken(run, passage, target)) || keys.slice(start, end).some(isDistinct);
}

const holdsAllWords = ({ start, end }: Run, { words }: Passage) =>
  (words[0] ?? -1) >= start && (words.at(-1) ?? end) < end;

/** Whether a whole file was written, and the target is one of the same length with the run on the same lines. */
const isSameFile = ({ shift }: Run, { whole, keys }: Passage, target: Target) =>
  whole && shift === 0 && target.change.numbers.at(-1) === keys.length && target.keys.length === keys.length;

/** A file with no distinct line can be known only by its shape. */
const isFileOfIdioms = (run: Run, passage: Passage, target: Target): boolean =>
  isSameFile(run, passage, target) && !target.keys.some((_, line) => target.isDistinct(line));

/** Whether the diff takes out, just there, a line that the edit took out. */
function replacesSameLine(run: Run, passage: Passage, { change }: Target): boolean {
  if (passage.removed.length === 0 || !holdsAllWords(run, passage)) return false;
  const line = (passage.words[0] ?? 0) + run.shift;
  const replacement = change.replacements.find(({ start, end }) => start <= line && line < end);
  return replacement?.oldTexts.some((text) => passage.removed.includes(keyOf(text))) ?? false;
}

/** Whether some lines of the file are the writer's for a reason other than their neighbours. */
type Support = (lines: number[]) => boolean;

/** What lies between two distinct lines of a run is certain. The idioms at either end stay only if they are anchored. */
export function withoutLooseIdioms(run: Run, past: Passage, file: KeyedLines, support?: Support): Run | undefined {
  const isWhole = isUnbroken(run, past, file);
  if (isWhole && !past.written[0] && !past.written.at(-1)) return run;
  const { start, end, shift } = run;
  let [first, last] = [start, end];
  while (first < end && !file.isDistinct(first + shift)) first++;
  while (last > first && !file.isDistinct(last - 1 + shift)) last--;
  if (first === end) return anchoredIdioms(run, past, file, isWhole ? () => true : support);
  if (isWhole) return run;
  const head = anchoredIdioms(runOf(start, first, shift, file), past, file, support);
  const tail = anchoredIdioms(runOf(last, end, shift, file), past, file, support);
  return runOf(head?.start ?? first, tail?.end ?? last, shift, file);
}

/** Idioms need an anchor: an old, distinct neighbour that is still in their block. Any that a copy could be taken for are cut off. */
function anchoredIdioms(run: Run, past: Passage, file: KeyedLines, support?: Support): Run | undefined {
  const { start, end, shift } = run;
  const words: number[] = [];
  for (let index = start; index < end; index++) if (hasWords(past.keys[index] ?? UNKNOWN)) words.push(index);
  const own = words.filter((index) => past.written[index]);
  if (own.length === 0 || own.length >= LONG) return run;
  const depth = words.reduce((least, index) => Math.min(least, indentOf(file.texts[index + shift] ?? "")), Infinity);
  const above = sideOf(run, own[0] ?? start, -1, depth, past, file);
  const below = sideOf(run, own.at(-1) ?? end, 1, depth, past, file);
  if (hasCrossed(above, below) || hasCrossed(below, above)) return undefined;
  if (lacksAnchor(run, above, below) && !support?.(own.map((index) => index + shift))) return undefined;
  const keys = words.map((index) => past.keys[index] ?? UNKNOWN);
  const [top, bottom] = [inDoubt(keys, above), inDoubt(keys.toReversed(), below)];
  if (top + bottom >= words.length) return undefined;
  return runOf(top ? (words[top] ?? end) : start, bottom ? (words.at(-bottom) ?? start) : end, shift, file);
}

/** A neighbour that was on one side is now on the other, so these are not the lines that were beside it. */
const hasCrossed = (from: Side, to: Side) =>
  to.distinct.some((key) => from.before.includes(key) && !to.before.includes(key));

const lacksAnchor = ({ proof }: Run, above: Side, below: Side) =>
  !above.anchor && !below.anchor && proof < 2 * CONVINCING;

/** The keys on one side of a run, nearest first. */
interface Side {
  /** Those that were there when it was written. */
  before: number[];
  /** Those that are there now and are distinct. */
  distinct: number[];
  /** The nearest that is in both. */
  anchor: number | undefined;
  /** Those with words between the run and its anchor: as they were, those of them that were not written, and now. */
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
  const distinct = now.filter((_, at) => file.isDistinct(lines[at] ?? 0));
  const anchor = distinct.find((key) => before.includes(key));
  const gapOf = (keys: number[]) =>
    now.length < inRun ? [] : keys.slice(inRun, anchor ? keys.indexOf(anchor) : undefined);
  const unwritten = gapOf(before).filter((_, at) => !past.written[from + step * (inRun + at + 1)]);
  const gap = {
    before: gapOf(before).filter(hasWords),
    unwritten: unwritten.filter(hasWords),
    now: gapOf(now).filter(hasWords),
  };
  return { before, distinct, anchor, gap };
}

/** How many lines, from one end of a run, fit just as well further out: there, or where they were written. */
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
