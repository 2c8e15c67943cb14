/** Turns whatever was typed into FTS5 expressions. Every term is quoted, so nothing in it is ever an operator. */
import { Failure } from "../system/failure.ts";
import { spaced, unhumped } from "./words.ts";

/** The words past this many add nothing to a search but time. */
const MAX_TERMS = 32;
const MAX_TERM_CHARACTERS = 200;

/** The words of a query, each "quoted phrase" counting as one. */
export function termsOf(query: string): string[] {
  const text = query.toWellFormed().replaceAll("\0", " ");
  const terms = [...text.matchAll(/["“]([^"“”]*[^"“”\s][^"“”]*)["”]|\S+/g)].map(([word, phrase]) => {
    const term = (phrase ?? word).trim();
    return term.length > MAX_TERM_CHARACTERS ? term.slice(0, MAX_TERM_CHARACTERS).replace(/(?<=\W)\w+$/, "") : term;
  });
  if (terms.length === 0) throw new Failure("There is nothing to search for", { misuse: true });
  return [...new Set(terms)].slice(0, MAX_TERMS);
}

/** Whether the index, which keeps only letters and digits, can look a term up. */
export const isIndexed = (term: string): boolean =>
  /[a-z\d]/i.test(term) || (/[^\x00-\x7f]/.test(term) && /[\p{L}\p{N}]/u.test(term));

export function phrase(term: string, suffix = ""): string {
  const spellings = new Set([term, unhumped(term)].map((each) => `"${spaced(each).replaceAll('"', '""')}"${suffix}`));
  return `(${[...spellings].join(" OR ")})`;
}

export const allOf = (terms: string[]): string => `(${terms.map((term) => phrase(term)).join(" AND ")})`;

/** Finds in a text roughly what the index found for these terms: it allows for endings and for joined words. */
export function matcherOf(terms: string[]): RegExp {
  const patterns = terms.map((term) => {
    const words = unhumped(term).match(/[a-z\d\x80-\uffff]+/gi) ?? [term];
    const stems = words.map((word) =>
      /^[a-z]{4,}$/i.test(word)
        ? `${word.replace(/(?<=...)(?:(.)\1(?:ing|ed)|ing|ie[sd]|e[sd]|[esy])$/i, "$1")}[a-z]{0,4}?`
        : RegExp.escape(word),
    );
    return `${RegExp.escape(term)}|${stems.join("[\\W_]{0,3}")}`;
  });
  return new RegExp(patterns.join("|"), "gi");
}
