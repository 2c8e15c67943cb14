/** Measures how well a phrase would do as the title of some work. */
import { type Phrase, sharedWith } from "./phrases.ts";

/** How good a title a phrase is for some work. Large edits hold many words by chance, so most of its topics must be there. */
export const meritOf = (phrase: Phrase, work: string): number => closeness(phrase, work) - phrase.faults;

function closeness({ topics }: Phrase, work: string): number {
  const shared = sharedWith(work, topics);
  return shared === 0 ? -Infinity : (2 * shared) / (topics.length + 1) + Math.min(shared, 4) * 0.4;
}

const LARGE_WORK = 1500;

/**
 * A text opens with its whole matter and goes on to the parts. A large edit has the words of several of those, and
 * any one of them is wrong for most of its lines.
 */
const narrowness = ({ depth }: Phrase, work: string): number =>
  work.length > LARGE_WORK ? Math.log1p(depth) * 0.7 : 0;

/** A file's name, or an identifier in camelCase or snake_case. */
const CODE_NAME = /\b\w{2,}\.[a-z]{1,4}\b|\b\w*(?:[a-z][A-Z][a-z]|[a-z]_[a-z])\w*/g;

/** What speaks against a phrase as the title of one edit, however well it would do for the turn. */
function misfit({ text, topics }: Phrase, work: string, paths: string): number {
  const names = text.match(CODE_NAME)?.map((name) => name.toLowerCase());
  const isOfOtherCode = names?.every((name) => !work.includes(name));
  // Whoever reads a title knows the file. "Add some tests", of a file of tests, tells them nothing.
  const isVague = topics.length - sharedWith(paths, topics) < 2 && !names?.some((name) => !paths.includes(name));
  return (isVague ? 0.8 : 0) + (isOfOtherCode ? 0.8 : 0);
}

/** The phrase with most merit, if that is over `least`. Of equals, the first. `paths` is given for one edit, in lower case. */
export function bestOf(
  phrases: Phrase[],
  work: string,
  least = -Infinity,
  paths = "",
): (Phrase & { merit: number }) | undefined {
  let best: Phrase | undefined;
  let merit = least;
  for (const phrase of phrases) {
    const close = closeness(phrase, work) - narrowness(phrase, work);
    if (close <= merit) continue;
    const own = close - phrase.faults - (paths ? misfit(phrase, work, paths) : 0);
    if (own > merit) [best, merit] = [phrase, own];
  }
  return best && { ...best, merit };
}
