/** Tells a run of lines that an assistant wrote from a common line or two that anyone might have typed. */
import { NEIGHBOURS, REACH } from "../limits.ts";
import { hasWords, indentOf, keyOf, UNKNOWN } from "./lines.ts";
import type { Passage } from "./source.ts";
import type { Target } from "./target.ts";

/** Lines that are equal one after another: `start` to `end` of the passage, `shift` further on in the target. */
export interface Run {
  start: number;
  end: number;
  shift: number;
  proof: number;
}

/** A run with this much proof is believed wherever it is; less will do if it is all that the passage wrote. */
export const CONVINCING = 24;
export const PLAUSIBLE = 16;

/** A neighbour needs this much proof of its own to vouch for a short run. */
const WITNESS = 12;

/** So many written lines in a row are believed even in a file that repeats them all. */
const LONG = 12;

export function isBelievable(run: Run, passage: Passage, target: Target): boolean {
  const { start, end, shift, proof } = run;
  const { keys, written, words } = passage;
  if (words.length === 0) {
    // With only punctuation written, the lines on both sides of it have to agree.
    const reach = (index: number) => (keys[index] ? index : undefined);
    const [first, last] = [written.indexOf(true), written.lastIndexOf(true)];
    return proof > 0 && start <= (reach(first - 1) ?? first) && end > (reach(last + 1) ?? last);
  }
  if (proof >= CONVINCING || isSameFile(shift, passage, target)) return true;
  if (isDoubled(run, passage, target)) return false;
  if (hasWitness(run, passage, target, -1) || hasWitness(run, passage, target, 1)) return true;

  let [own, context] = [0, 0];
  for (let index = start; index < end; index++) {
    if (!hasWords(keys[index] ?? UNKNOWN)) continue;
    if (written[index]) own++;
    else context++;
  }
  if (own >= LONG) return true;
  if (own === words.length && (proof >= PLAUSIBLE || replacesSameLine(run, passage, target))) return true;
  return own * 2 >= words.length && (context > 0 || !keys.some((key, index) => hasWords(key) && !written[index]));
}

/** Whether a whole file was written, and the target is one of the same length with the run on the same lines. */
const isSameFile = (shift: number, { whole, keys }: Passage, target: Target) =>
  whole && shift === 0 && target.numbers.at(-1) === keys.length && target.keys.length === keys.length;

/** Whether a run that is only a part of what was written stands next to a copy of itself. */
function isDoubled({ start, end, shift }: Run, { keys, words }: Passage, target: Target): boolean {
  const isCopyAt = (offset: number) =>
    keys.slice(start, end).every((key, index) => key === target.keys[start + shift + offset + index]);
  return (
    end - start < LONG &&
    words.some((index) => index < start || index >= end) &&
    (isCopyAt(start - end) || isCopyAt(end - start))
  );
}

/** Whether one of the run's old neighbours on one side is still near it, and not in or at the head of another block. */
function hasWitness({ start, end, shift }: Run, { keys }: Passage, target: Target, step: 1 | -1): boolean {
  const neighbours = step < 0 ? keys.slice(Math.max(0, start - NEIGHBOURS), start) : keys.slice(end, end + NEIGHBOURS);
  const first = target.keys.slice(start + shift, end + shift).findIndex(hasWords) + start + shift;
  const depth = indentOf(target.texts[first] ?? "");
  const from = (step < 0 ? start - 1 : end) + shift;
  // `floor` is the indentation of the outermost block that someone else has opened on the way.
  let [best, most, floor, isPastOthers] = [0, 0, Infinity, false];
  for (let line = from; Math.abs(line - from) < REACH && line in target.keys; line += step) {
    const key = target.keys[line] ?? UNKNOWN;
    if (!hasWords(key)) continue;
    const indent = indentOf(target.texts[line] ?? "");
    most = Math.max(most, target.proof(line));
    if (!neighbours.includes(key)) {
      floor = indent < depth ? Math.min(floor, indent) : floor;
      isPastOthers = true;
      continue;
    }
    // What follows a block speaks only for the block's last lines.
    if (step > 0 && isPastOthers && indent < depth) continue;
    if (indent < floor || (indent === floor && target.blockEnd(line) <= line + 1))
      best = Math.max(best, target.proof(line));
  }
  // One idiom does not vouch for another, unless the file has nothing but short lines.
  return best > 0 && best >= Math.min(WITNESS, most / 3);
}

function replacesSameLine({ shift }: Run, { words, removed }: Passage, target: Target): boolean {
  const replacement = removed.length > 0 ? target.replacements.get((words[0] ?? 0) + shift) : undefined;
  return replacement?.oldTexts.some((text) => removed.includes(keyOf(text))) ?? false;
}

/** Whether a run is the whole of an edit, between the very lines that it was made between. No copy of it would be. */
export function isInPlace({ start, end, shift }: Run, passage: Passage, target: Target): boolean {
  const { keys, written, words } = passage;
  const isCut = (index: number) => !keys[index] || !target.keys[index + shift];
  if (!isCut(start - 1) || !isCut(end) || (words[0] ?? -1) < start || (words.at(-1) ?? end) >= end) return false;
  if (isSameFile(shift, passage, target)) return true;
  const own = new Set(words.map((index) => keys[index]));
  let proof = 0;
  for (let index = start; index < end; index++) {
    if (written[index] || own.has(keys[index])) continue;
    if (!target.added[index + shift]) proof += target.proof(index + shift);
  }
  return proof >= WITNESS;
}
