/** Tells a command's lines from those that it copied, or that someone else wrote, in one file's change. */

import type { Spelling } from "../model/call.ts";
import { changedLines } from "../text/lines.ts";
import { tokensOf } from "../text/same-line.ts";

/** Says which lines of a block that was added are the command's. `replaced` stood in its place. */
type Judge = (lines: string[], replaced: string[]) => boolean[];

const linesOf = (text: string): string[] => (text ? text.split(/(?<=\n)/) : []);

/** `after`, with the added lines that a judge accepts undone. Removed lines come back too, if `removals` is set. */
export function undo(before: string, after: string, judge: Judge, removals = false): string {
  const parts = Bun.diff.lines(before, after);
  let result = "";
  for (const [index, { value, added, removed }] of parts.entries()) {
    if (!added) {
      if (!removed || (removals && !parts[index + 1]?.added)) result += value;
      continue;
    }
    const replaced = parts[index - 1]?.removed ? (parts[index - 1]?.value ?? "") : "";
    const lines = linesOf(value);
    const verdicts = judge(lines, linesOf(replaced));
    const kept = lines.filter((_, line) => !verdicts[line]);
    result += (kept.length < lines.length ? replaced : "") + kept.join("");
  }
  return result;
}

/** The words of a text, and those within its names. */
const wordsOf = (text: string): string[] =>
  (text.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\p{L}/gu) ?? []).map((word) => word.toLowerCase());

/** Looking for a line across others' breaks costs a search, so a vast change gets only so many. */
const MAX_SEARCHES = 5000;

/** Finds a line's tokens in a text, where a formatter may have broken them differently. Undefined once it stops looking. */
function finder(text: string): (tokens: string, acrossLines?: boolean) => boolean | undefined {
  const lines = new Set(text.split("\n").map(tokensOf));
  const joined = ` ${tokensOf(text)} `;
  let searches = 0;
  return (tokens, acrossLines = true) => {
    if (lines.has(tokens)) return true;
    if (!acrossLines || !text) return false;
    return searches++ < MAX_SEARCHES ? joined.includes(` ${tokens} `) : undefined;
  };
}

/** A bracket or a blank line goes with the words above it in its block or, failing those, below. */
function withPunctuation(verdicts: (boolean | undefined)[], alone: boolean): boolean[] {
  let latest = verdicts.find((verdict) => verdict !== undefined) ?? alone;
  return verdicts.map((verdict) => {
    latest = verdict ?? latest;
    return latest;
  });
}

/** Accepts new text. Lines that were only moved, rewrapped or requoted are still whoever's they were. */
export function newLines(before: string, after: string): Judge {
  const removed = Bun.diff.lines(before, after).flatMap((part) => (part.removed ? part.value : []));
  const isOld = finder(removed.join("\n"));
  const verdictOf = (tokens: string) => (tokens ? isOld(tokens) === false : undefined);
  return (lines, replaced) => withPunctuation(lines.map(tokensOf).map(verdictOf), replaced.length === 0);
}

export const addsWords = (before: string, after: string): boolean =>
  !new Set(wordsOf(after)).isSubsetOf(new Set(wordsOf(before)));

/** The pairs of texts in substitutions such as `s/old/new/`. */
export const substitutionsIn = (script: string): [string, string][] =>
  [...script.slice(0, 10_000).matchAll(/(?<![a-z])s([/|#@,:~])((?:\\.|(?!\1)[^\\\n])+)\1((?:\\.|(?!\1)[^\\\n])*)\1/g)]
    .map(
      ([, , ...sides]) =>
        sides.map((side) => side.replaceAll("\\n", "\n").replace(/^\^|\$$|\\[b<>]|\\(.)/g, "$1")) as [string, string],
    )
    .slice(0, 20);

/** Where a script looks for text: a `/pattern/`, the old side of a substitution, or a string that it searches for. */
const SOUGHT =
  /(?<![\w/.])s?\/((?:\\.|[^/\\\n])+)\/|(?:\b(?:old|anchor|marker)\w* *=|\.(?:replace|r?index|r?find|split|partition|sub)\w*\(|\bassert)\s*r?("""|'''|["'`])([\s\S]{1,20000}?)\2/g;

const soughtIn = (script: string): string =>
  Array.from(script.matchAll(SOUGHT), ([, pattern, , text]) => pattern?.replace(/^\^|\$$/g, "") ?? text).join("\n");

/** Whether a script names a word of the lines that a change takes away. */
export function namesLostWord(script: string, before: string, after: string): boolean {
  const { removed } = changedLines(before, after);
  return !new Set(wordsOf(removed.join("\n")).filter((word) => word.length > 1)).isDisjointFrom(
    new Set(wordsOf(script)),
  );
}

/** A shorter line may stand within one of a command's by chance. */
const DISTINCT_LENGTH = 12;

/**
 * Accepts the lines that a command spells out, or makes from old ones by a substitution that it spells out. If nobody
 * changed the file afterwards, a script is also given those that it could have put together from its words. A script
 * gets no line that it looks for, or that is in the files that it read, since that one was there already.
 */
export function spelledLines({ text, computed }: Spelling, undisturbed: boolean, filesRead: () => string): Judge {
  const unescaped = text.replace(/\\n/g, "\n").replace(/\\[t1-9]/g, " ");
  const isSpelled = finder(unescaped === text ? text : `${text}\n${unescaped}`);
  const typed = new Set(computed && undisturbed ? wordsOf(unescaped) : []);
  const swaps = computed ? substitutionsIn(text) : [];
  const counts = typed.has("seq") || typed.has("range");
  const reorders = swaps.some(([, to]) => /[\d&]/.test(to)) && /\\[1-9]|\$[1-9]|&/.test(text);
  const linesIn = (source: string) => new Set(source.split("\n").map(tokensOf));
  const sought = linesIn(computed ? soughtIn(unescaped) : "");
  let brought: Set<string> | undefined;
  const isBrought = (tokens: string) => {
    brought ??= linesIn(filesRead());
    return brought.has(tokens);
  };

  return (lines, replaced) => {
    const swap = (method: "replace" | "replaceAll") => (line: string) =>
      swaps.reduce((result, [from, to]) => result[method](from, () => to), line);
    const swapped = new Set([...replaced.map(swap("replace")), ...replaced.map(swap("replaceAll"))].map(tokensOf));
    const unchanged = new Set(replaced.map(tokensOf));
    const old = new Set(typed.size ? wordsOf(replaced.join("")) : []);
    const isComposed = (line: string) => {
      const fresh = wordsOf(line).filter((word) => !old.has(word));
      const others = fresh.filter((word) => !typed.has(word));
      if (fresh.length === 0) return reorders && old.size > 0;
      return (others.length < fresh.length || counts) && others.every((word) => /^\d+$/.test(word));
    };
    const verdicts = lines.map((line) => {
      const tokens = tokensOf(line);
      if (!tokens) return undefined;
      if (unchanged.has(tokens)) return false;
      if (swapped.has(tokens)) return true;
      const isMade = isSpelled(tokens, tokens.length >= DISTINCT_LENGTH) || isComposed(line);
      return isMade && !(computed && (sought.has(tokens) || isBrought(tokens)));
    });
    const isInText = (line: string) => unescaped.includes(line.trim() || "\n") || (computed && !line.trim());
    return withPunctuation(verdicts, false).map(
      (verdict, index) => verdict && (verdicts[index] !== undefined || isInText(lines[index] ?? "")),
    );
  };
}
