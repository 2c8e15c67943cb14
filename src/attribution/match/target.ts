import { blockEnds, hasWords, keyOf, UNKNOWN, weightOf } from "./lines.ts";

/** The new side of one file's diff. Hunks follow one another, with a line numbered 0 between them. */
export interface FileChange {
  path: string;
  /** The path before a rename. */
  from?: string;
  texts: string[];
  numbers: number[];
  added: boolean[];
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
  const keys = texts.map((text, index) => (numbers[index] ? keyOf(text) : UNKNOWN));
  const addedAt = new Map<number, number[]>();
  const copies = new Map<number, number>();
  for (const [index, key] of keys.entries()) {
    copies.set(key, (copies.get(key) ?? 0) + 1);
    if (added[index]) addedAt.getOrInsertComputed(key, () => []).push(index);
  }
  const proofs = new Float32Array(keys.length).fill(-1);
  let ends: number[] | undefined;
  return {
    ...change,
    keys,
    addedAt,
    proof(index) {
      if (proofs[index] === -1) {
        const weight = weightOf(texts[index] ?? "", MAX_LINE_WEIGHT);
        proofs[index] = weight / (copies.get(keys[index] ?? UNKNOWN) ?? 1);
      }
      return proofs[index] ?? 0;
    },
    blockEnd(index) {
      ends ??= blockEnds(texts);
      return ends[index] ?? -1;
    },
  };
}

/** The added lines that have words, as indexes. */
export const addedWords = ({ keys, added }: Target): number[] =>
  keys.map((_, index) => index).filter((index) => added[index] && hasWords(keys[index] ?? UNKNOWN));
