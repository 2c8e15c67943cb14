/** Finds in a reply the part that a later prompt accepts. */
import { type Phrase, phraseOf, proseOf, sentencesOf } from "./phrases.ts";

export interface Proposal {
  text: string;
  /** What a title may be taken from: each choice by itself or, before the details of an offer, the offer. */
  phrases: Phrase[];
  details: Phrase[];
  /** The prompt picked its phrases from a list. */
  isChosen?: boolean;
}

const NUMBERED = /^ ?[#*\s-]{0,6}(?:\p{L}+ )?\(?(\d\d?|[A-Da-d])(?:[.):：、]| [—–-])\**\s*(.+)/u;
/** A heading, or "Option 2:" in any language. The plain lists under such lines are their details. */
const HEADS_OPTION = /^ ?(?:#|[*\s-]*\p{L}+ \w\b)/u;
const LISTED = /^(#+| ?[-*•]| ?\**\d\d?[.)]) /;
const OFFER =
  /[?？]\**\s*$|^\W*(if you(?: want|['’]d like)|i(?: can|['’]d| would| recommend| suggest)|let me know|say the word)\b/i;

/** How many of a reply's last lines an offer is looked for in, not counting those of lists. */
const CLOSING_LINES = 3;

/** `didWork` is set if the reply's turn made edits, so that most of it tells of what is done already. */
export function proposalIn(reply: string, choices: string[], didWork: boolean): Proposal | undefined {
  const lines = proseOf(reply);
  const chosen = choices.flatMap((label) => {
    const labelled = lines.filter((line) => line.match(NUMBERED)?.[1]?.toUpperCase() === label);
    return labelled.findLast((line) => HEADS_OPTION.test(line)) ?? labelled.at(-1) ?? [];
  });
  if (chosen.length > 0) {
    const phrases = chosen.map((line) => phraseOf(sentencesOf(line.match(NUMBERED)?.[2] ?? "").join(" ")));
    return { text: chosen.join("\n"), phrases, details: [], isChosen: true };
  }

  const closing = lines.filter((line) => !LISTED.test(line)).slice(-CLOSING_LINES);
  const offers = closing.flatMap(sentencesOf).filter((sentence) => OFFER.test(sentence));
  const start = lines.findIndex((line) => closing.includes(line) && offers.some((offer) => line.includes(offer)));
  if (didWork && start < 0) return undefined;
  const rest = lines.slice(didWork ? start : 0);
  const details = rest
    .flatMap((line) => (LISTED.test(line) ? line : sentencesOf(line)))
    .map((each, depth) => phraseOf(each, { depth, leans: true }));
  const ending = lines.slice(start < 0 ? -8 : start).join("\n");
  const text = ending.slice(Math.max(0, ending.indexOf(offers[0] ?? "")));
  const phrases = offers.map((offer) => phraseOf(offer.replace(/[?？]\W*$/, "")));
  return { text, phrases, details };
}
