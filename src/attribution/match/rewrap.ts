/** Finds written lines that a formatter has split or joined: the same characters, with line breaks elsewhere. */
import { hasWords, UNKNOWN } from "./lines.ts";
import type { Placed } from "./place.ts";
import type { Passage } from "./source.ts";
import type { Target } from "./target.ts";

/** Lines are looked up by this many leading characters, and at most `MAX_TRIES` of those that share them are tried. */
const LEAD = 3;
const MAX_TRIES = 32;
const MIN_CHARACTERS = 12;

export const squeeze = (text = ""): string => text.replace(/[\s,;]+/g, "").replaceAll("'", '"');

/** Returns a function that takes a passage, with the lines of it that are accounted for, and places more of them. */
export function rewrapper(target: Target, taken: Set<number>) {
  const loose = new Map<number, string>();
  const byLead = new Map<string, number[]>();
  for (const [line, text] of target.texts.entries()) {
    if (!target.added[line] || (taken.has(line) && hasWords(target.keys[line] ?? UNKNOWN))) continue;
    const squeezed = squeeze(text);
    loose.set(line, squeezed);
    if (hasWords(target.keys[line] ?? UNKNOWN))
      byLead.getOrInsertComputed(squeezed.slice(0, LEAD), () => []).push(line);
  }

  /** Reads on from a line of each until both end a line together. */
  function follow({ texts, written }: Passage, index: number, line: number): [number, number] | undefined {
    let [ours, theirs, length] = ["", "", 0];
    do {
      if (!ours) {
        if (!written[index]) return undefined;
        ours = squeeze(texts?.[index++]);
      }
      if (!theirs) {
        if (!loose.has(line)) return undefined;
        theirs = loose.get(line++) ?? "";
      }
      const shared = Math.min(ours.length, theirs.length);
      if (ours.slice(0, shared) !== theirs.slice(0, shared)) return undefined;
      [ours, theirs, length] = [ours.slice(shared), theirs.slice(shared), length + shared];
    } while (ours || theirs);
    return length >= MIN_CHARACTERS ? [index, line] : undefined;
  }

  return (passage: Passage, found: Set<number>, spent: (key: number) => boolean): Placed[] => {
    const placed: Placed[] = [];
    if (!passage.texts || byLead.size === 0) return placed;
    for (const index of passage.words) {
      if (found.has(index) || spent(passage.keys[index] ?? UNKNOWN)) continue;
      const starts = byLead.get(squeeze(passage.texts[index]).slice(0, LEAD)) ?? [];
      for (const [position, start] of starts.slice(0, MAX_TRIES).entries()) {
        let [endIndex, end] = follow(passage, index, start) ?? [index, start];
        // One line for one line differs only in its commas, which is rewording.
        if (endIndex - index + end - start <= 2) continue;
        // Short lines beside these had no neighbour to vouch for them until now.
        const isSame = (at: number, line: number) =>
          passage.written[at] && !found.has(at) && loose.has(line) && passage.keys[at] === target.keys[line];
        let above = 0;
        while (isSame(index - above - 1, start - above - 1)) above++;
        for (; isSame(endIndex, end); end++) endIndex++;
        for (let each = index - above; each < endIndex; each++) found.add(each);
        for (let line = start - above; line < end; line++) {
          placed.push({ line, proof: target.proof(line) });
          loose.delete(line);
        }
        starts.splice(position, 1);
        break;
      }
    }
    return placed;
  };
}
