/** Finds the words of a text that name something, by which it is compared with code and with other texts. */

/** English words that name nothing. */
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

/** The commonest of other languages. They also give away a language that is written in the same letters. */
const FOREIGN_FILLER = new Set(
  `der die das den dem und ich ist ein eine einen nicht mit für auf bei von wie wenn auch noch jetzt wird werden bitte mach
   que los las del una por para con pero ahora como esta este también así não uma com agora vou dos isso
   les des une est pas pour dans avec sur vais qui che della sono een het van niet voor nie jest się bir için yang dan untuk
   что это как для если так или при все теперь сейчас давай пожалуйста 现在 好的 一下 我们 这个 问题 已经 完成`.split(
    /\s+/,
  ),
);

/** Scripts without spaces are read a few characters at a time. */
const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(
  String.raw`\p{sc=Han}{1,2}|[ぁ-ゖ]{1,3}|[ァ-ヺー]+|\p{sc=Thai}{1,4}|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}_'’])+`,
  "gu",
);
const FOREIGN_LETTER = /(?!\p{ASCII})\p{L}/u;
const WIDE = /[\u0e00-\u0e7f\u3040-\ud7af]/;

/** Dashes, arrows and the like do not call for the slower pattern. */
export const wordsIn = (text: string): string[] =>
  text.match(/[^\0-\x7f\u2010-\u2bff]/.test(text) ? WORD : /[\w'’]+/g) ?? [];

/** It is not in English, so its words are unlikely to be those of the code. */
export function isForeign(text: string): boolean {
  let balance = 0;
  for (const word of wordsIn(text.slice(0, 300).toLowerCase()))
    balance += FILLER.has(word) ? -1 : Number(FOREIGN_FILLER.has(word) || FOREIGN_LETTER.test(word));
  return balance > 0;
}

/** Without an English ending. Words of other alphabets are known by their start. */
const stemOf = (word: string): string =>
  word.replace(/(?<=....)(ation|ing|ed|ies|es|[sey])$|(?<=^...)s$|(?<=^[α-ӿ]{5}|^[가-힣]{2}).+/, "");

function topicOf(written: string): string {
  const word = written.replace(/['’].*/, "");
  // Hiragana spells the endings and small words of Japanese.
  const isFiller = FILLER.has(word) || FOREIGN_FILLER.has(word) || /^[\dぁ-ゖ]/.test(word);
  return word.length >= (WIDE.test(word) ? 2 : 3) && !isFiller ? stemOf(word) : "";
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

/** `work` is the paths and the text of some edits, in lower case. */
export const sharedWith = (work: string, topics: string[]): number =>
  topics.reduce((count, topic) => count + Number(work.includes(topic)), 0);
