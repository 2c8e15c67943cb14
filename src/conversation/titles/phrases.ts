/** Cuts what was said into phrases, and finds what each names and what it leaves unclear. */
import { MAX_TITLE_CHARACTERS } from "../../model/intent.ts";
import { excerpt } from "../../text/inert.ts";

export interface Phrase {
  /** One line that can be a title. */
  text: string;
  /** The stems of its words that name something. */
  topics: string[];
  /** How far it falls short of making sense by itself. */
  faults: number;
  /** How many phrases of the same text come before it. */
  depth: number;
}

/** Only a head start: in other languages, such words are told by their shortness, and by being absent from the code. */
const FILLER = new Set(
  `the and for but not are was were has have had does did done doing this that these those them they there their then than
   with without from into about also just only too very really actually maybe probably please thanks thank can could would
   should will shall may might must let lets you your our its what which who why how when where here now next first last
   again still already all any both each some more most other another one ones two three same such yes yeah yep yup okay
   sure good great fine nice perfect excellent right sounds looks look see think thinking want wanted like need needs needed
   make makes made take get got going keep try use using used add adds added adding update updated updating change changes
   changed fix fixes fixed fixing implement implementing implementation apply address continue proceed ahead start check
   run work works working thing things way ways something anything everything issue issues problem problems option options
   approach idea sense instead because since before after while out off over back been being don doesn didn isn won aren
   hmm wait well sorry new file files code line lines now part step steps task tasks item items point points following
   review reviews reviewer comment comments feedback finding findings commit commits push branch meaningful plan
   remaining rest subagent markdown properly correctly found find understand clear issue`.split(/\s+/),
);

const IDEOGRAPHS = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}`;
const WORD = new RegExp(`[${IDEOGRAPHS}]{1,2}|(?:(?![${IDEOGRAPHS}])[\\p{L}\\p{N}\\p{M}_'’])+`, "gu");
const WIDE = /[\u0e00-\u0e7f\u3040-\ud7af]/;

/** Dashes, arrows and the like do not call for the slower pattern. */
export const wordsIn = (text: string): string[] =>
  text.match(/[^\0-\x7f\u2010-\u2bff]/.test(text) ? WORD : /[\w'’]+/g) ?? [];

const stemOf = (word: string): string => word.replace(/(?<=....)(ation|ing|ed|ies|es|[sey])$|(?<=^...)s$/, "");

function topicOf(written: string): string {
  const word = written.replace(/['’].*/, "");
  return word.length >= (WIDE.test(word) ? 2 : 3) && !FILLER.has(word) && !/^\d/.test(word) ? stemOf(word) : "";
}

/** By word, since most words come again. It is emptied so that a server's does not grow for ever. */
const knownTopics = new Map<string, string>();
const MAX_KNOWN_TOPICS = 20_000;

export function topicsOf(text: string): string[] {
  if (knownTopics.size > MAX_KNOWN_TOPICS) knownTopics.clear();
  const topics = new Set<string>();
  for (const word of wordsIn(text.replace(/https?:\S+/g, "").toLowerCase()))
    topics.add(knownTopics.getOrInsertComputed(word, topicOf));
  topics.delete("");
  return [...topics];
}

/** How people begin to agree. A short prompt in any other language is known by the question that it follows. */
const AGREEMENT =
  /y|yes|yeah?|yep|yup|ok(?:ay)?|sure|lgtm|continue|proceed|implement (?:it|that|this)|go (?:ahead|for it)|do (?:it|that|this)|sounds good|ja|oui|s[ií]|sim|dale|vale|да|好的?|可以|是的?|はい|お願い|네/u
    .source;
export const AGREES = new RegExp(`^\\P{L}*(?:${AGREEMENT})(?!\\p{L})`, "iu");

/** Words that only lead up to a phrase. */
const LEAD_IN = new RegExp(
  `^(?:(?:(?:${AGREEMENT})(?<!(?:it|that|this|continue|proceed)(?= \\w))|hm+|ah|oh|no(?=[,.!]| wait)|(?<=no )wait|(?:wait|great|good|perfect|excellent|right)(?! \\w)|so|and|but|also|then|now|next|just|sorry|btw|(?:can|could) (?:you|we)(?= )|i['’]d like to|i want to|first|finally|please|actually|let['’]?s|let me|i(?:['’]ll| will| need to| also need to|['’]m going to| can)|if you(?: want|['’]d like)|(?:do you )?want me to|would you like me to|sh(?:all|ould) i)[\\s,，.!…:—-]+)+`,
  "iu",
);

/** The stems of verbs that say how code changes. */
const CHANGES = `add fix implement creat mak mov extract remov delet drop replac updat renam support handl wir writ rewrit refactor
  chang us allow avoid prevent stop keep skip show print log retr cach rais lower limit convert migrat switch split merg simplif
  document test cover validat reject expos introduc put set enabl disabl sort filter pars build generat restor revert
  guard ensur wrap includ extend inline clean unif consolidat bump upgrad stream track stor sav load preserv dedup tighten round
  treat delay reus fold spool surfac port check lock apply`;

const NAMES_CHANGE = new RegExp(
  `^(?:\\S+: |I['’]m |(?:we|you) (?:should|must|need to) |\\w+ly )?(?:${CHANGES.split(/\s+/).join("|")})(?:.?(?:e|ed|ing|y))? `,
  "iu",
);

/** The faults of a phrase that names no change. One that follows others, or is a bullet, leans on what came before it. */
const NO_CHANGE = { opening: 0.7, following: 1.5 };

/** Each with its weight. */
const FAULTS: [RegExp, number][] = [
  [/^\S*(?: \S+){0,2}$/, 1.2],
  // It points at something that it does not name. Late in a sentence, "it" stands for something earlier in that.
  [
    /^.{0,40}\b(th(is|ese|ose|em|ere(?! is| are))|it)\b|\b(this|here|you|suggested|above|again|too|as well)\b|\bthat\b(?! \w+ \w)|#\d|\b(do|for|with|address|tackle|option) \d|^\d/i,
    1,
  ],
  // It is about how to work, or how the work is going.
  [
    /\b(commits|committed|rebase|merge|new branch|branch off|one branch|(this|the) branch|PRs?|(sub)?agents? (dev|review|per)|subagent|review\w*|keep going|continue|task \d|phase \d|step \d)\b/i,
    1,
  ],
  [
    /\b(pass(es|ed|ing)?|green|complete[d]?|done|compiles?|works|verify|re-?run|read|look|see|find|explore|investigate|task list|findings|both)\b/i,
    0.7,
  ],
  [/^(I|we|they|he|she)\b|\?$/i, 0.4],
  [/\.\.\.$/, 0.6],
  // It is mostly code, paths or figures.
  [/^(?=(?:\S+ ){3})(?!(?:(?:\S+ )*?[a-z'’-]+[,.:]?(?: |$)){3})[\0-\x7f]*$|(?:^| )[/~]\S{20}/i, 1],
];

/** Markdown's marks, the targets of links, and the labels of a list or a review are left out. */
export function phraseOf(line: string, place: keyof typeof NO_CHANGE = "opening", depth = 0): Phrase {
  const plain = line
    .slice(0, 1000)
    .replace(/\*\*|\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(
      /^[\s#>*•-]*(?:\[.\] )?(?:(?:\d{1,2}|[A-Da-d])[.)] )?(?:[[(]?(?:high|medium|low|nit|question|summary|(?:implement )?[a-z]+ #?\d+|[A-Z]\d+|#\d+|(?:feat|fix|chore|docs|test|refactor|perf))[\]):] )?/i,
      "",
    );
  const whole = (plain.replace(LEAD_IN, "") || plain).replace(/[:：,;*]\s*$/, "");
  const text = excerpt(whole.length > MAX_TITLE_CHARACTERS ? firstClauses(whole) : whole, MAX_TITLE_CHARACTERS);
  let faults: number | undefined;
  return {
    text,
    topics: topicsOf(text),
    depth,
    // Most phrases lose without it.
    get faults() {
      faults ??= FAULTS.reduce(
        (sum, [pattern, weight]) => sum + (pattern.test(text) ? weight : 0),
        NAMES_CHANGE.test(text) ? 0 : NO_CHANGE[place],
      );
      return faults;
    },
  };
}

const CLAUSE_END = /, (?:so|but|and|which|because|then) |[;:] | [—–] | \([^)]*| so that | because /g;

/** As many as fit in a title. A break inside brackets is none, nor are brackets in mid-clause. */
function firstClauses(sentence: string): string {
  const ends = sentence.slice(0, MAX_TITLE_CHARACTERS + 12).matchAll(CLAUSE_END);
  const end = [...ends].findLast(
    ({ index }) => index >= 40 && index <= MAX_TITLE_CHARACTERS && !/^ \([^)]*\) \w/.test(sentence.slice(index)),
  );
  return sentence.slice(0, end?.index);
}

/** More than this of a text is not read. */
const MAX_CHARACTERS = 6000;

/** Its lines, but for code, tables and quotations. */
export const proseOf = (text: string): string[] =>
  (text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS / 2)}\n${text.slice(-MAX_CHARACTERS / 2)}` : text)
    .replace(/^\s*```[\s\S]*?(^\s*```|(?![\s\S]))/gm, "")
    .replace(/^(.{50,}[\w,])\n *(?=[a-z(`])/gm, "$1 ")
    .split("\n")
    .filter((line) => /[\p{L}\p{N}]/u.test(line) && !/^\s*[|>]/.test(line));

export const sentencesOf = (line: string): string[] =>
  line.split(/(?<=[^\d\s][.!?]\**)(?<!\b(?:e\.g|i\.e|vs|etc)\.) +|(?<=[。！？])/);

/** An exclamation is too short to lean on, and a sentence that ends in a colon brings in the edit itself. */
const leans = (line: string, sentence: string): boolean =>
  /^\s*([-*•] |\d+[.)] [^.。]*$)/.test(line) || (line.indexOf(sentence) > 15 && !/[:：]$/.test(sentence));

const MAX_PHRASES = 60;

export const phrasesOf = (text: string): Phrase[] =>
  proseOf(text)
    .values()
    .flatMap((line) => sentencesOf(line).map((sentence) => ({ line, sentence })))
    .map(({ line, sentence }, depth) => phraseOf(sentence, leans(line, sentence) ? "following" : "opening", depth))
    .take(MAX_PHRASES)
    .toArray();

/** `work` is the paths and the text of some edits, in lower case. */
export const sharedWith = (work: string, topics: string[]): number =>
  topics.reduce((count, topic) => count + Number(work.includes(topic)), 0);
