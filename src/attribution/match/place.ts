/** Finds where one passage's lines are in a changed file. Each is placed once, where the most of its neighbours agree. */

import { BLANK, blockEnds, closesBlock, hasWords, UNKNOWN } from "../../text/line-keys.ts";
import type { Belief } from "./belief.ts";
import type { Passage } from "./passage.ts";
import { CONVINCING, type Run, runThrough } from "./run.ts";
import type { Target } from "./target.ts";

export const NOWHERE = -1;

/** By the index of each of a passage's lines. */
export interface Placement {
  /** Its index in the target, or `NOWHERE`. */
  at: Int32Array;
  /** The proof of the run of equal lines that it was found in. */
  proofs: Float32Array;
}

export const nowhere = ({ keys }: Passage): Placement => ({
  at: new Int32Array(keys.length).fill(NOWHERE),
  proofs: new Float32Array(keys.length),
});

export interface Search {
  passage: Passage;
  target: Target;
  /** Tells of a line that an earlier commit already took: it may come along with others, but proves nothing. */
  isSpent: (key: number) => boolean;
  /** Marks the target's lines that other passages explain. It only settles ties. */
  taken: Uint8Array;
  belief: Belief;
}

/** The most copies of one line that are tried, which keeps repetitive files linear. */
const MAX_COPIES = 12;

export function place(search: Search): Placement | undefined {
  const { passage, target, belief } = search;
  // Most passages are still in one piece, which their first line leads to.
  const [best] = ranked(findRuns(search, passage.words.slice(0, 1)), search);
  const intact = best && best.proof >= CONVINCING && holdsAllWritten(best, passage) && belief(best, passage, target);
  if (intact && holdsAllWritten(intact, passage)) return along(intact, passage, target);
  const runs = findRuns(search, passage.seeds);
  return runs.length > 0 ? inPieces(ranked(runs, search), search) : undefined;
}

const holdsAllWritten = ({ start, end }: Run, { written }: Passage): boolean =>
  written.indexOf(true) >= start && written.lastIndexOf(true) < end;

const isTaken = ({ start, shift }: Run, { taken }: Search): number => taken[start + shift] ?? 0;

const ranked = (runs: Run[], search: Search): Run[] =>
  runs.sort(
    (a, b) => b.proof - a.proof || b.end - b.start - (a.end - a.start) || isTaken(a, search) - isTaken(b, search),
  );

function along({ start, end, shift, proof }: Run, passage: Passage, target: Target): Placement {
  const placement = nowhere(passage);
  for (let index = start; index < end; index++) placement.at[index] = index + shift;
  // A bracket is placed by the lines above it, never by those below.
  for (let index = start; index < end && !hasWords(passage.keys[index] ?? UNKNOWN); index++) {
    if (closesBlock(target.texts[index + shift] ?? "")) placement.at[index] = NOWHERE;
  }
  placement.proofs.fill(proof, start, end);
  return placement;
}

function inPieces(runs: Run[], search: Search): Placement | undefined {
  const { passage, target, isSpent, belief } = search;
  const { keys, written, words } = passage;
  const placement = nowhere(passage);
  const { at, proofs } = placement;
  const used = new Set<number>();
  const isFree = (index: number, shift: number) =>
    at[index] === NOWHERE && hasWords(keys[index] ?? UNKNOWN) && !used.has(index + shift);
  const hasNews = ({ start, end, shift }: Run) => {
    if (words.length === 0) return used.size === 0;
    for (let index = start; index < end; index++) {
      if (written[index] && target.added[index + shift] && isFree(index, shift) && !isSpent(keys[index] ?? UNKNOWN))
        return true;
    }
    return false;
  };
  // Of two short runs that are as good as each other, one is someone else's.
  const areTwins = (one: Run, other?: Run) =>
    other?.start === one.start &&
    other.end === one.end &&
    other.proof === one.proof &&
    isTaken(other, search) === isTaken(one, search) &&
    belief(other, passage, target) !== undefined;

  for (let rank = 0; rank < runs.length; rank++) {
    const found = runs[rank] as Run;
    const run = hasNews(found) && belief(found, passage, target);
    if (!run || !hasNews(run)) continue;
    const isShort = found.proof < CONVINCING && found.end - found.start === 1;
    if (isShort && (areTwins(found, runs[rank + 1]) || areTwins(found, runs[rank - 1]))) continue;
    for (let index = run.start; index < run.end; index++) {
      if (!isFree(index, run.shift)) continue;
      at[index] = index + run.shift;
      proofs[index] = run.proof;
      used.add(index + run.shift);
    }
  }
  if (used.size === 0) return undefined;
  placePunctuation(passage, target, at, used);
  return placement;
}

function findRuns({ passage, target, isSpent }: Search, seeds: number[]): Run[] {
  const runs: Run[] = [];
  /** By shift, the end of the last run. */
  const reached = new Map<number, number>();
  let furthest: Run | undefined;
  for (const seed of seeds) {
    const key = passage.keys[seed] ?? UNKNOWN;
    let copies = target.addedAt(key);
    if (copies.length === 0 || isSpent(key)) continue;
    if (copies.length > MAX_COPIES) {
      if (furthest && furthest.end > seed) continue;
      copies = nearest(copies, seed + (furthest?.shift ?? 0));
    }
    for (const line of copies) {
      if ((reached.get(line - seed) ?? 0) > seed) continue;
      const run = runThrough(seed, line - seed, passage, target);
      reached.set(run.shift, run.end);
      runs.push(run);
      if (run.end > (furthest?.end ?? 0)) furthest = run;
    }
  }
  return runs;
}

/** Those of some ascending numbers that are closest to a value. */
function nearest(numbers: number[], value: number): number[] {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  const first = Math.max(0, Math.min(low - MAX_COPIES / 2, numbers.length - MAX_COPIES));
  return numbers.slice(first, first + MAX_COPIES);
}

/** Places lines without words by those with them: a bracket by the line that opened it, or else by its neighbours. */
function placePunctuation({ keys, texts }: Passage, target: Target, at: Int32Array, used: Set<number>): void {
  const fits = (index: number, line: number) => Boolean(keys[index]) && keys[index] === target.keys[line];
  const isPunctuation = (index: number) => !hasWords(keys[index] ?? UNKNOWN);

  const fromBelow = at.slice();
  for (let index = keys.length - 2; index >= 0; index--) {
    const line = (fromBelow[index + 1] ?? NOWHERE) - 1;
    if (isPunctuation(index) && fits(index, line)) fromBelow[index] = line;
  }

  const ends = texts && blockEnds(texts);
  const byOpener = new Map<number, number>();
  for (let index = 0; index < keys.length; index++) {
    if (isPunctuation(index)) {
      const previous = at[index - 1] ?? NOWHERE;
      const above = previous !== NOWHERE && fits(index, previous + 1) ? previous + 1 : NOWHERE;
      const below = fromBelow[index] ?? NOWHERE;
      let line = byOpener.get(index) ?? above;
      // Someone put a paragraph in here, with a blank line of their own: there is no telling which is whose.
      if (keys[index] === BLANK && above !== NOWHERE && below !== NOWHERE && above !== below) line = NOWHERE;
      else if (line === NOWHERE && !closesBlock(target.texts[below] ?? "")) line = below;
      if (line !== NOWHERE && !used.has(line)) {
        at[index] = line;
        used.add(line);
      }
    }
    const [line, end] = [at[index] ?? NOWHERE, ends?.[index] ?? NOWHERE];
    if (line !== NOWHERE && end > index + 1 && fits(end, target.blockEnd(line))) {
      byOpener.set(end, target.blockEnd(line));
    }
  }
}

/** A line of the target, by its index, and the proof of the run of equal lines that it was found in. */
export interface Placed {
  line: number;
  proof: number;
}
