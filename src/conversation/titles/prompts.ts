/** Whether a prompt says by itself what is wanted, or points at something else. */
import { MAX_TITLE_CHARACTERS } from "../../model/intent.ts";
import { bestOf, meritOf } from "./merit.ts";
import { AGREES, type Phrase, phraseOf, phrasesOf } from "./phrases.ts";
import { topicsOf, wordsIn } from "./words.ts";

/** A shell's prompt, a tool's tag, a place in a file, a trace or a log's time. */
const OUTPUT_LINE =
  /^\s*([❯➜$%✗✘×⨯⎿!] ?\S|\+\s|===|\[[\w:.-]+\] |at \S+.*:\d+|\S+\.\w+:\d+|(--- )?FAIL|\w*(Error|Exception)\b.*:|(error|fatal|panic|warning)\b.*:|Traceback|\d{4}-\d\d-\d\d[T ]\d|[{}<]|.*([{;]$|[\ue000-\uf8ff]))/;

/** The merit of a phrase that has two of its three topics in the work. */
const CLEAR = 1.75;

const COMMAND = /^[/$][\w:-]+(?![\w/.])\s*/;

/** So many topics say something even if none is in the code, as when they are in another language. */
const TOPICS_OF_A_REQUEST = 4;

const FEW_SENTENCES = 4;

export interface Statement extends Phrase {
  /** It makes sense by itself, so nothing else is needed. */
  isClear: boolean;
  /** The prompt's sentences if they are many, as in a pasted review. This one may then be about only some of the work. */
  among?: Phrase[];
}

/** The person's own sentence that says most of some work, if any says something. See `Turn.gloss` for `isGlossed`. */
export function statementIn(prompt: string, work: string, isGlossed = false): Statement | undefined {
  const lines = prompt
    .replace(COMMAND, "")
    .replace(/\[image[^\]\n]*\]/gi, "")
    .trim()
    .split("\n");
  const pasted = lines.findIndex((line) => OUTPUT_LINE.test(line.slice(0, 300)));
  const typed = lines.slice(0, pasted < 0 ? undefined : pasted).join("\n");
  const phrases = typed.length <= MAX_TITLE_CHARACTERS ? [phraseOf(typed)] : phrasesOf(typed);
  const best = bestOf(phrases, work);
  // "Add tax" is all there is to say.
  const isTerse = best?.text === prompt && wordsIn(prompt).length <= Math.min(3, best.topics.length + 1);
  if (isTerse && best.faults < 1.5) return Object.assign(best, { isClear: true });
  if (best && best.topics.length >= 2) {
    const [faults, merit] = [best.faults, meritOf(best, work)];
    // A prompt of one sentence may state a problem. Of a longer one, such a sentence is as likely to be a detail.
    const isClear =
      phrases.length === 1 ? faults === 0 || (faults < 1 && merit >= CLEAR - 0.35) : faults < 0.7 && merit >= CLEAR;
    return Object.assign(best, { isClear, among: phrases.length > FEW_SENTENCES ? phrases : undefined });
  }
  const foreign = phrases.find(({ topics, form }) => topics.length >= TOPICS_OF_A_REQUEST && form === "foreign");
  return foreign && Object.assign(foreign, { isClear: !isGlossed && !AGREES.test(prompt) });
}

/** The labels of the options that it picks, as in "do 1 and 5", "2-4" or "option B". */
export function choicesIn(prompt: string): string[] {
  if (prompt.includes("\n") || wordsIn(prompt).length > 25) return [];
  const [wanted = "", , unwanted = ""] = prompt
    .replace(/\b(all|both) \d/gi, "")
    .split(/\b(not|skip|except|ignore|without|leave)\b/i);
  const refused = labelsIn(unwanted);
  return labelsIn(wanted).filter((label) => !refused.includes(label));
}

function labelsIn(text: string): string[] {
  const picks = text.matchAll(
    /(?<![\w./:-])(?:#?(\d\d?)(?: ?- ?(\d\d?))?|([A-D])|(?<=option |^|\()([a-d]))(?!\w|[.:/-]\w|['’])/g,
  );
  return [...picks].flatMap(([, first, last = first, ...letter]) =>
    first
      ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => String(Number(first) + step))
      : letter.join("").toUpperCase(),
  );
}

/** These send the assistant to something outside the conversation. */
const ERRAND = /review|comment|feedback|finding|lint|commit|push|https?:/i;

export const agrees = (prompt: string): boolean =>
  AGREES.test(prompt) || /\b(let['’]?s|suggested)\b/i.test(prompt.slice(0, 60)) || choicesIn(prompt).length > 0;

/** For a prompt with no clear statement: whether it may take up what the assistant offered. */
export const accepts = (prompt: string): boolean =>
  agrees(prompt) || (!COMMAND.test(prompt) && !ERRAND.test(prompt) && topicsOf(prompt.slice(0, 500)).length <= 3);
