/** Finds where one passage's lines are in a changed file. Each is placed once, where the most of its neighbours agree. */
import { believed } from "./belief.ts";
import { BLANK, blockEnds, closesBlock, hasWords, UNKNOWN } from "./lines.ts";
import { CONVINCING, DISTINCT, type Run, runThrough } from "./run.ts";
import { type Passage, seedsOf } from "./source.ts";
import type { Target } from "./target.ts";

/** An added line that a passage explains. */
export interface Placed {
  /** Its index in the target. */
  line: number;
  /** The proof of the run of equal lines that it was found in. */
  proof: number;
  /** It is a blank line that ended what was written, and the line below it is a new one. */
  isSeam?: boolean;
}

export interface Placement {
  lines: Placed[];
  /** The indexes in the passage of the lines that were found. */
  found: Set<number>;
}

/** The most copies of one line that are tried, which keeps repetitive files linear. */
const MAX_COPIES = 12;

const NOWHERE = -1;

/**
 * `spent` tells of a line that an earlier commit already took: it may come along with others, but proves nothing.
 * `taken` holds target lines that other passages explain, and only settles ties. `belief` picks the runs to go by.
 */
export function place(
  passage: Passage,
  target: Target,
  spent: (key: number) => boolean,
  taken: Set<number>,
  belief = believed,
): Placement | undefined {
  const runs = findRuns(passage, target, spent).flatMap((run) => belief(run, passage, target) ?? []);
  if (runs.length === 0) return undefined;
  const isTaken = (run: Run) => Number(taken.has(run.start + run.shift));
  runs.sort((a, b) => b.proof - a.proof || b.end - b.start - (a.end - a.start) || isTaken(a) - isTaken(b));

  const { keys, written } = passage;
  const at = new Int32Array(keys.length).fill(NOWHERE);
  const proofs = new Float32Array(keys.length);
  const used = new Set<number>();
  for (const [position, run] of runs.entries()) {
    const { start, end, shift, proof } = run;
    // Of two short runs that are as good as each other, one is someone else's.
    const isTwin = (other?: Run) =>
      other?.start === start && other.end === end && other.proof === proof && isTaken(other) === isTaken(run);
    if (proof < CONVINCING && end - start === 1 && (isTwin(runs[position + 1]) || isTwin(runs[position - 1]))) continue;
    const free: number[] = [];
    for (let index = start; index < end; index++) {
      if (hasWords(keys[index] ?? UNKNOWN) && at[index] === NOWHERE && !used.has(index + shift)) free.push(index);
    }
    const isNews = (index: number) => written[index] && target.added[index + shift] && !spent(keys[index] ?? UNKNOWN);
    if (passage.words.length > 0 ? !free.some(isNews) : used.size > 0) continue;
    for (const index of free) {
      at[index] = index + shift;
      proofs[index] = proof;
      used.add(index + shift);
    }
  }
  placePunctuation(passage, target, at, used);

  return collect(passage, target, at, proofs, spent);
}

/**
 * Keeps the written lines that the diff counts as added. A diff may also pair the idioms and brackets among new lines
 * with equal ones that were removed. Those are kept too, unless an earlier commit took part of the passage.
 */
function collect(
  passage: Passage,
  target: Target,
  at: Int32Array,
  proofs: Float32Array,
  spent: (key: number) => boolean,
) {
  const { keys, written, twins, words, whole } = passage;
  const isDistinct = (line: number) => target.proof(line) >= DISTINCT;
  let mayReclaim: boolean | undefined;
  const isAmongNew = (index: number, step: 1 | -1) => {
    for (let line = at[index] ?? NOWHERE; written[index] && at[index] === line; index += step, line += step)
      if (isDistinct(line)) return target.added[line];
    return false;
  };
  const closesNewBlock = (index: number) =>
    closesBlock(target.texts[at[index] ?? NOWHERE] ?? "") &&
    words.some((word) => target.added[at[word] ?? NOWHERE] && target.blockEnd(at[word] ?? NOWHERE) === at[index]);
  const isReclaimed = (index: number) => {
    mayReclaim ??=
      !whole &&
      !words.some((word) => at[word] !== NOWHERE && isDistinct(at[word] ?? NOWHERE) && spent(keys[word] ?? UNKNOWN));
    return mayReclaim && (isAmongNew(index, -1) || isAmongNew(index, 1) || closesNewBlock(index));
  };
  const placement: Placement = { lines: [], found: new Set() };
  let proof = 0;
  for (let index = 0; index < keys.length; index++) {
    proof = proofs[index] || proof;
    const line = at[index] ?? NOWHERE;
    if (!written[index] || line === NOWHERE) continue;
    placement.found.add(index);
    const twin = at[twins?.get(index) ?? index] ?? NOWHERE;
    const isSeam =
      keys[index] === BLANK &&
      written[index + 1] === false &&
      keys[index + 1] !== UNKNOWN &&
      target.added[line + 1] &&
      keys[index + 1] !== target.keys[line + 1];
    if (target.added[line]) placement.lines.push({ line, proof, isSeam });
    else if (target.added[twin] && !closesBlock(target.texts[line] ?? "")) placement.lines.push({ line: twin, proof });
    else if (isReclaimed(index)) placement.lines.push({ line, proof, isSeam });
  }
  return placement.lines.length > 0 ? placement : undefined;
}

function findRuns(passage: Passage, target: Target, spent: (key: number) => boolean): Run[] {
  const { keys } = passage;
  const runs: Run[] = [];

  let reached: Map<number, number> | undefined;
  let furthest: Run | undefined;
  for (const seed of seedsOf(passage)) {
    const key = keys[seed] ?? UNKNOWN;
    let copies = target.addedAt.get(key);
    if (!copies || spent(key)) continue;
    if (copies.length > MAX_COPIES) {
      if (furthest && furthest.end > seed) continue;
      copies = nearest(copies, seed + (furthest?.shift ?? 0));
    }
    reached ??= new Map();
    for (const line of copies) {
      const shift = line - seed;
      if ((reached.get(shift) ?? 0) > seed) continue;
      const run = runThrough(seed, shift, passage, target);
      reached.set(shift, run.end);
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
