import type { EditRow } from "../../store/rows.ts";
import { type Author, type LineEvidence, MARGIN, type Range } from "../notes/note.ts";
import { closesBlock, hasWords, indentOf, keyOf, splitLines, UNKNOWN } from "./lines.ts";

/** Consecutive lines of a file as an assistant left them: those that it wrote, and some around them. */
export interface Passage {
  keys: number[];
  written: boolean[];
  /** The indexes of written lines that have words. */
  words: number[];
  /** The keys of the lines with words that it took out. */
  removed: number[];
  /** A note keeps only keys. */
  texts?: string[];
  /** It is a whole file, so its indexes are line numbers too. */
  whole?: boolean;
  /** An inserted block that begins or ends like its neighbour can be read at several offsets; git may pick another. */
  twins?: Map<number, number>;
}

export type CreditableEdit = EditRow & { evidence: LineEvidence; after: string };

/** A passage with its provenance. It comes from a recorded edit, or from the note of another commit. */
export interface Source {
  passage: Passage;
  author: Author;
  evidence: LineEvidence;
  /** When it was written. */
  at: number;
  /** It is a whole file whose earlier text is not known for certain, so it may repeat lines that it did not write. */
  blind?: boolean;
  edit?: CreditableEdit;
  /** The commit whose note it comes from, and how many lines that note credits. */
  note?: { commit: string; lines: number };
}

function writtenWords(keys: number[], written: boolean[]): number[] {
  const words: number[] = [];
  for (let index = 0; index < keys.length; index++)
    if (written[index] && hasWords(keys[index] ?? UNKNOWN)) words.push(index);
  return words;
}

/** The lines by which a passage is looked for: those with words that it wrote or, failing any, its punctuation. */
export const seedsOf = ({ words, written }: Passage): number[] =>
  words.length > 0 ? words : [...written.keys()].filter((index) => written[index]);

export function passageOfRange(range: Range): Passage {
  const keys: number[] = [];
  const written: boolean[] = [];
  for (let index = 0, packed = range.keys; index < packed.length; index++) {
    keys.push(packed[index] ?? UNKNOWN);
    written.push(index >= MARGIN && index < packed.length - MARGIN);
  }
  return { keys, written, words: writtenWords(keys, written), removed: [] };
}

export function sourceOfRange(range: Range, note: Source["note"]): Source {
  const { author, evidence, at } = range;
  return { passage: passageOfRange(range), author, evidence, at, note };
}

const withoutSpace = (text = ""): string => text.replace(/\s+/g, "");

/** What replacing `before` with `after` wrote. With `punctuation`, a changed quote, comma or semicolon counts. */
export function passageOf(before: string, after: string, punctuation: boolean): Passage {
  const texts = splitLines(after);
  const keys = texts.map(keyOf);
  const written = new Array<boolean>(keys.length).fill(true);
  const passage: Passage = { keys, written, words: [], removed: [], texts };
  const oldTexts = splitLines(before);
  const parts = oldTexts.length ? compare(oldTexts, texts, keys) : [];
  const insertions: [number, number][] = [];
  let index = 0;
  let oldIndex = 0;
  for (const [position, { added, removed, count, value = [] }] of parts.entries()) {
    if (removed) for (const key of value) if (hasWords(key)) passage.removed.push(key);
    if (added && count > 0 && !parts[position - 1]?.removed) insertions.push([index, index + count]);
    for (let line = 0; line < count && !added && !removed; line++) {
      const [was, is] = [oldTexts[oldIndex + line], texts[index + line]];
      written[index + line] = punctuation && was !== is && withoutSpace(was) !== withoutSpace(is);
      if (written[index + line]) passage.removed.push(keys[index + line] ?? UNKNOWN);
    }
    if (!removed) index += count;
    if (!added) oldIndex += count;
  }
  for (const [start, end] of insertions) settle(passage, texts, start, end);
  passage.words = writtenWords(keys, written);
  return passage;
}

type Part = { added: boolean; removed: boolean; count: number; value?: number[] };

/** Diffs by key. Lines that are the very same at either end are paired first, or an old `}` might go with a new inner one. */
function compare(oldTexts: string[], texts: string[], keys: number[]): Part[] {
  const shorter = Math.min(oldTexts.length, texts.length);
  let [head, tail] = [0, 0];
  while (head < shorter && oldTexts[head] === texts[head]) head++;
  while (head + tail < shorter && oldTexts.at(-1 - tail) === texts.at(-1 - tail)) tail++;
  const oldKeys = oldTexts.slice(head, oldTexts.length - tail).map(keyOf);
  const same = (count: number) => ({ added: false, removed: false, count });
  if (oldKeys.length === 0)
    return [same(head), { added: true, removed: false, count: keys.length - head - tail }, same(tail)];
  return [same(head), ...Bun.diff.arrays(oldKeys, keys.slice(head, keys.length - tail)), same(tail)];
}

/** Slides an inserted block to where it reads as a unit, and records the other places where it could be. */
function settle(passage: Passage, texts: string[], start: number, end: number): void {
  const { keys, written } = passage;
  const length = end - start;
  let first = start;
  let last = start;
  while (written[first - 1] === false && keys[first - 1] === keys[first - 1 + length]) first--;
  while (written[last + length] === false && keys[last] === keys[last + length]) last++;
  if (first === last) return;

  let best = last;
  const cost = (at: number) => cutCost(texts, at) + cutCost(texts, at + length);
  for (let at = last - 1; at >= first; at--) if (cost(at) < cost(best)) best = at;
  written.fill(false, start, end).fill(true, best, best + length);
  passage.twins ??= new Map();
  for (let index = first; index < best; index++) passage.twins.set(index + length, index);
  for (let index = best; index < last; index++) passage.twins.set(index, index + length);
}

/** How unlikely it is that someone's text begins or ends just above this line. */
function cutCost(texts: string[], index: number): number {
  const text = texts[index] ?? "";
  const indent = indentOf(text);
  if (indent < 0 || indentOf(texts[index - 1] ?? "") < 0) return 0;
  return 1 + indent + (closesBlock(text) ? 8 : 0);
}
