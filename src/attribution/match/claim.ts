/** Finds the added lines of a changed file that each source explains. */

import { DAY } from "../../text/format.ts";
import { BLANK, closesBlock, UNKNOWN } from "../../text/line-keys.ts";
import { isAfter } from "../limits.ts";
import { believed, inPlace } from "./belief.ts";
import type { Placed } from "./place.ts";
import { NOWHERE, nowhere, type Placement, place, type Search } from "./place.ts";
import { rewrapper } from "./rewrap.ts";
import { DISTINCT, REACH } from "./run.ts";
import type { Source } from "./source.ts";
import type { Target } from "./target.ts";

/** What is known of one path when a commit is made. */
export interface Candidates {
  sources: Source[];
  /** Whether a line of a source's is accounted for already, so that finding it here proves nothing. */
  isSpent(source: Source, key: number): boolean;
}

/** The lines of a target that one source explains. */
export interface Claim {
  source: Source;
  target: Target;
  lines: Placed[];
  /** The indexes in the source's passage of the written lines with words that are not there. */
  missing: number[];
}

interface Finding {
  search: Search;
  placement: Placement;
  lines: Placed[];
  /** Blank lines that ended what was written, and have someone's new line below them. */
  seams: Placed[];
}

export function claimsOn(target: Target, { sources, isSpent }: Candidates, authoredAt: number): Claim[] {
  const taken = new Uint8Array(target.keys.length);
  const findings = sources.map((source) => {
    let metSpent = false;
    const check = (key: number) => {
      const answer = isSpent(source, key);
      metSpent ||= answer;
      return answer;
    };
    const search = { passage: source.passage, target, isSpent: check, taken, belief: believed };
    const finding = find(search);
    // An earlier commit may have had the same lines elsewhere in the file, or had them here until they were reverted.
    if (finding || !metSpent || !source.edit || isAfter(source.at, authoredAt)) return finding;
    return find({ ...search, isSpent: () => false, belief: inPlace });
  });

  const rewrap = target.unexplained(taken).length > 0 ? rewrapper(target, taken) : undefined;
  const newest = sources.reduce((latest, source) => Math.max(latest, source.at), 0);
  const claims: Claim[] = [];
  for (let position = sources.length - 1; position >= 0; position--) {
    const [source, finding] = [sources[position] as Source, findings[position]];
    if (!finding && !(rewrap && source.at > newest - DAY)) continue;
    const { passage } = source;
    const { at } = finding?.placement ?? nowhere(passage);
    const lines = finding?.lines ?? [];
    // A blank line above a person's paragraph may be theirs.
    for (const seam of finding?.seams ?? []) if (taken[seam.line + 1]) lines.push(seam);
    rewrap?.(passage, at, lines, (key) => isSpent(source, key));
    if (lines.length > 0)
      claims.push({ source, target, lines, missing: passage.words.filter((index) => at[index] === NOWHERE) });
  }
  return claims;
}

/** Places a passage, and takes the written lines that the diff counts as added. */
function find(search: Search): Finding | undefined {
  const placement = place(search);
  if (!placement) return undefined;
  const { passage, target, taken } = search;
  const { keys, written } = passage;
  const finding: Finding = { search, placement, lines: [], seams: [] };
  let proof = 0;
  for (let index = 0; index < keys.length; index++) {
    proof = placement.proofs[index] || proof;
    const at = placement.at[index] ?? NOWHERE;
    if (!written[index] || at === NOWHERE) continue;
    const line = target.added[at] ? at : inPlaceOfUnchanged(finding, index);
    if (line === NOWHERE) continue;
    const list = line === at && keys[index] === BLANK && isSeam(search, index, line) ? finding.seams : finding.lines;
    list.push({ line, proof });
    taken[line] = 1;
  }
  return finding.lines.length + finding.seams.length > 0 ? finding : undefined;
}

function isSeam({ passage: { keys, written }, target }: Search, index: number, line: number): boolean {
  const next = keys[index + 1] ?? UNKNOWN;
  return next !== UNKNOWN && !written[index + 1] && Boolean(target.added[line + 1]) && next !== target.keys[line + 1];
}

/** For a written line that the diff calls unchanged, the line to take, if any. The diff may have slid the new block. */
function inPlaceOfUnchanged(finding: Finding, index: number): number {
  const { passage, target } = finding.search;
  const lineOf = (each: number) => finding.placement.at[each] ?? NOWHERE;
  const [line, twin] = [lineOf(index), lineOf(passage.twins?.get(index) ?? index)];
  const hasTwin = target.added[twin] && !closesBlock(target.texts[line] ?? "");
  if (hasTwin && passage.keys[index] === BLANK) return twin;
  if (isMispaired(finding, index)) return line;
  return hasTwin ? twin : NOWHERE;
}

/** Whether the diff paired an idiom or a bracket among new lines with an old one, and no earlier commit took any of them. */
function isMispaired({ search: { passage, target, isSpent }, placement: { at } }: Finding, index: number): boolean {
  const { keys, written, words, whole } = passage;
  if (whole) return false;
  const lineOf = (each: number) => at[each] ?? NOWHERE;
  const line = lineOf(index);
  const isDistinct = (each: number) => target.proof(lineOf(each)) >= DISTINCT;
  const leadsToNewLine = (step: 1 | -1) => {
    for (let each = index; written[each] && lineOf(each) - line === each - index; each += step) {
      if (Math.abs(each - index) > REACH) break;
      if (isDistinct(each)) return target.added[lineOf(each)];
    }
    return false;
  };
  const isNewOpener = (each: number) => target.added[lineOf(each)] && target.blockEnd(lineOf(each)) === line;
  const closesNewBlock = () => closesBlock(target.texts[line] ?? "") && words.some(isNewOpener);
  if (!leadsToNewLine(-1) && !leadsToNewLine(1) && !closesNewBlock()) return false;
  return !words.some((word) => isSpent(keys[word] ?? UNKNOWN) && isDistinct(word));
}
