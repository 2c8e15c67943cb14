import { proseOf, sentencesOf } from "../conversation/titles/phrases.ts";
import { sharedWith, topicsOf } from "../conversation/titles/words.ts";

const CHOICE =
  /\b(instead of|rather than|intentionally|deliberately|on purpose|by design|must (not|never)|trade-?off)\b/i;
const CAUSE = /\b(because|so that|to (avoid|prevent)|avoid(s|ing)|prevent(s|ing)|otherwise)\b/i;
const GIVES_REASON = new RegExp(`${CHOICE.source}|${CAUSE.source}`, "i");
/** These are about the work on the way, and not about the code that came of it. */
const IN_PASSING = /^\W*(let me|now |i need|i see|wait|actually)|\b(lint(er)?|fail(s|ed|ing)|compil\w+)\b|[?:]\W*$/i;

const MIN_SHARED = 4;
const MAX_CHARACTERS = 260;

/** Of the assistant's sentences that give a reason or name the way not taken, the one nearest to some code, in lower case. */
export function rationaleIn(texts: string[], code: string): string | null {
  let [best, most]: [string | null, number] = [null, 0];
  const lines = texts.filter((text) => GIVES_REASON.test(text)).flatMap(proseOf);
  for (const sentence of lines.filter((line) => GIVES_REASON.test(line)).flatMap(sentencesOf)) {
    if (sentence.length > MAX_CHARACTERS || !GIVES_REASON.test(sentence) || IN_PASSING.test(sentence)) continue;
    const topics = topicsOf(sentence);
    const shared = sharedWith(code, topics);
    const merit = shared / topics.length + Number(CHOICE.test(sentence) && CAUSE.test(sentence));
    if (shared >= MIN_SHARED && shared >= topics.length * 0.6 && merit > most) [best, most] = [sentence, merit];
  }
  return best?.replace(/^\s*([-*•]|\d+[.)]) |\*\*/g, "").trim() ?? null;
}
