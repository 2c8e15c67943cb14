import { blockEnds, hasWords, keyOf, UNKNOWN, weightOf } from "./lines.ts";

/** Lines that a diff takes out, and those that it puts in their place. */
export interface Replacement {
  oldTexts: string[];
  /** The number of the first of them in the old file. */
  oldNumber: number;
  /** Indexes in the change, with `end` left out. */
  start: number;
  end: number;
}

/** The new side of one file's diff. Hunks follow one another, with a line numbered 0 between them. */
export interface FileChange {
  path: string;
  /** The path before a rename. */
  from?: string;
  texts: string[];
  numbers: number[];
  added: boolean[];
  /** By the index of each added line that is part of one. A merge has none. */
  replacements: Map<number, Replacement>;
  /** The old side of the same hunks. */
  oldText: () => string;
}

/** A change, indexed for matching. */
export interface Target extends FileChange {
  keys: number[];
  /** Where each key is among the added lines. */
  addedAt: Map<number, number[]>;
  /** How much it proves to find the line here: its weight, shared among its copies. */
  proof: (index: number) => number;
  blockEnd: (index: number) => number;
}

/** One long line is less proof than two shorter ones. */
const MAX_LINE_WEIGHT = 40;

export function toTarget(change: FileChange): Target {
  const { texts, numbers, added } = change;
  const keys: number[] = [];
  const addedAt = new Map<number, number[]>();
  const kept = new Map<number, number>();
  for (let index = 0; index < texts.length; index++) {
    const key = numbers[index] ? keyOf(texts[index] ?? "") : UNKNOWN;
    const copies = added[index] && addedAt.get(key);
    keys.push(key);
    if (copies) copies.push(index);
    else if (added[index]) addedAt.set(key, [index]);
    else kept.set(key, (kept.get(key) ?? 0) + 1);
  }
  const proofs = new Float32Array(keys.length).fill(-1);
  let ends: number[] | undefined;
  return {
    ...change,
    keys,
    addedAt,
    proof(index) {
      if (proofs[index] === -1) {
        const key = keys[index] ?? UNKNOWN;
        const copies = (addedAt.get(key)?.length ?? 0) + (kept.get(key) ?? 0);
        proofs[index] = hasWords(key) ? weightOf(texts[index] ?? "", MAX_LINE_WEIGHT) / copies : 0;
      }
      return proofs[index] ?? 0;
    },
    blockEnd(index) {
      ends ??= blockEnds(texts);
      return ends[index] ?? -1;
    },
  };
}

/** The indexes of the added lines that have words and are not among `explained`. */
export function unexplained({ keys, added }: Target, explained: Set<number>): number[] {
  const lines: number[] = [];
  for (let line = 0; line < keys.length; line++) {
    if (added[line] && hasWords(keys[line] ?? UNKNOWN) && !explained.has(line)) lines.push(line);
  }
  return lines;
}
