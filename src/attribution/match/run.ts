import { UNKNOWN } from "../../text/line-keys.ts";
import type { KeyedLines } from "./keyed-lines.ts";
import type { Passage } from "./passage.ts";

/** Lines that are equal one after another: `start` to `end` of a passage, `shift` further on in the file. */
export interface Run {
  start: number;
  end: number;
  shift: number;
  proof: number;
}

/** A run with this much proof outranks one with less. With twice as much, even idioms need no neighbour. */
export const CONVINCING = 24;

/** How far from some idioms a line may be to anchor them. */
export const REACH = 12;

/** Proof is not counted past this. */
export const OVERWHELMING = 150;

export function runOf(start: number, end: number, shift: number, file: KeyedLines): Run {
  let proof = 0;
  for (let index = start; index < end && proof < OVERWHELMING; index++) proof += file.proof(index + shift);
  return { start, end, shift, proof: Math.min(proof, OVERWHELMING) };
}

/** The run through a line of a passage that is equal to the file's `shift` further on. */
export function runThrough(seed: number, shift: number, { keys }: Passage, file: KeyedLines): Run {
  let start = seed;
  let end = seed + 1;
  while (start > 0 && keys[start - 1] !== UNKNOWN && keys[start - 1] === file.keys[start - 1 + shift]) start--;
  while (end < keys.length && keys[end] !== UNKNOWN && keys[end] === file.keys[end + shift]) end++;
  return runOf(start, end, shift, file);
}

/** Whether a run stops only where nothing more is known of one side or the other. */
export const isUnbroken = ({ start, end, shift }: Run, { keys }: Passage, file: KeyedLines): boolean =>
  !(keys[start - 1] && file.keys[start - 1 + shift]) && !(keys[end] && file.keys[end + shift]);
