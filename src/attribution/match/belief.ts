/** Tells a run of lines that an assistant wrote from a common line or two that anyone might have typed. */
import { keyOf } from "../../text/line-keys.ts";
import type { Passage } from "./passage.ts";
import { DISTINCT, isUnbroken, type Run } from "./run.ts";
import type { Target } from "./target.ts";
import { trusted } from "./trust.ts";

/** Unchanged lines need this much proof to say where an edit was made. */
const PROOF_OF_PLACE = 12;

/** As much of a run as is believed. */
export type Belief = (run: Run, passage: Passage, target: Target) => Run | undefined;

export const believed: Belief = (run, passage, target) => {
  const { start, end, shift, proof } = run;
  const { keys, written, words } = passage;
  if (words.length === 0) {
    // With only punctuation written, the lines on both sides of it have to agree, and to say where it is.
    const reach = (index: number) => (keys[index] ? index : undefined);
    const [first, last] = [written.indexOf(true), written.lastIndexOf(true)];
    const isBetween = start <= (reach(first - 1) ?? first) && end > (reach(last + 1) ?? last);
    const isDistinct = (_: number, offset: number) => target.proof(start + shift + offset) >= DISTINCT;
    const isPlaced = (proof > 0 && isUnbroken(run, passage, target)) || keys.slice(start, end).some(isDistinct);
    return isBetween && isPlaced ? run : undefined;
  }
  if (isSameFile(shift, passage, target) && !target.keys.some((_, line) => target.proof(line) >= DISTINCT)) return run;
  return (
    trusted(run, passage, target) ??
    (holdsAll(run, passage) && replacesSameLine(run, passage, target) ? run : undefined)
  );
};

/** Believes only the whole of an edit, between the very lines that it was made between. No copy of it would be. */
export const inPlace: Belief = (run, passage, target) => {
  const { start, end, shift } = run;
  const { keys, written, words } = passage;
  if (!isUnbroken(run, passage, target) || !holdsAll(run, passage)) return undefined;
  if (isSameFile(shift, passage, target)) return run;
  const own = new Set(words.map((index) => keys[index]));
  let proof = 0;
  for (let index = start; index < end; index++) {
    if (written[index] || own.has(keys[index])) continue;
    if (!target.added[index + shift]) proof += target.proof(index + shift);
  }
  return proof >= PROOF_OF_PLACE ? run : undefined;
};

const holdsAll = ({ start, end }: Run, { words }: Passage): boolean =>
  (words[0] ?? -1) >= start && (words.at(-1) ?? end) < end;

/** Whether a whole file was written, and the target is one of the same length with the run on the same lines. */
const isSameFile = (shift: number, { whole, keys }: Passage, target: Target) =>
  whole && shift === 0 && target.change.numbers.at(-1) === keys.length && target.keys.length === keys.length;

function replacesSameLine({ shift }: Run, { words, removed }: Passage, target: Target): boolean {
  const line = (words[0] ?? 0) + shift;
  const replacement =
    removed.length > 0 ? target.change.replacements.find(({ start, end }) => start <= line && line < end) : undefined;
  return replacement?.oldTexts.some((text) => removed.includes(keyOf(text))) ?? false;
}
