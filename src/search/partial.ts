/** Finds the turns that have the most of a query's words, when none has them all. */
import { phrase } from "./query.ts";

/** A word that is in this many turns is common, and only its latest turns are looked at. */
export const COMMON = 300;

interface PartialMatch {
  promptId: number;
  /** A rare word counts for more than a common one. */
  weight: number;
  missing: string[];
}

/** Gives the ids of the latest `COMMON` prompts whose turns match an expression. */
export type IdsWith = (expression: string) => number[];

/** Best first. */
export function partialMatches(words: string[], lookUp: IdsWith): PartialMatch[] {
  const hits = words.map((word) => ({ word, ids: lookUp(phrase(word)) }));
  const rare = hits.filter(({ ids }) => ids.length > 0 && ids.length < COMMON).map(({ word }) => phrase(word));
  const weighed = hits.map(({ word, ids }) => {
    const besideRare =
      ids.length === COMMON && rare.length ? lookUp(`(${phrase(word)} AND (${rare.join(" OR ")}))`) : [];
    return { word, ids: new Set([...ids, ...besideRare]), weight: Math.log(1 + (4 * COMMON) / (ids.length + 10)) };
  });
  const matches = [...new Set(weighed.flatMap(({ ids }) => [...ids]))].map((promptId) => ({
    promptId,
    weight: weighed.reduce((sum, { ids, weight }) => sum + (ids.has(promptId) ? weight : 0), 0),
    missing: weighed.filter(({ ids }) => !ids.has(promptId)).map(({ word }) => word),
  }));
  matches.sort((a, b) => b.weight - a.weight || b.promptId - a.promptId);
  return matches.filter(({ weight }) => weight > (matches[0]?.weight ?? 0) / 2);
}
