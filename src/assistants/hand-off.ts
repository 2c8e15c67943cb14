/** The marks around a hand-off brief, by which it is told from a person's words wherever it comes back. */
import { BRIEF_ALONE } from "../model/hand-off.ts";

const MARK = "[convtrack hand-off";
const END = "[convtrack hand-off ends]";

/** Every brief begins so, which tells one that lost its end from a prompt that mentions the mark. */
export const BRIEF_LEAD = "You are taking over";

/** A terminal may have wrapped the lines that were copied from it. */
const BRIEF = new RegExp(
  String.raw`\[convtrack hand-off\s+from\s+([^\s\]]+)\](?:[\s\S]*?\[convtrack\s+hand-off\s+ends\]|\s+${BRIEF_LEAD}[\s\S]*)`,
  "g",
);

/** What a person or a chat box put around a pasted brief. */
const EMPTY_FENCE = /^(`{3,}|~{3,})\w*\s+\1\s*$/gm;

/** `text` is a brief, or says where one is. Nothing in it can end it early. */
export const markedAsBrief = (sessionKey: string, text: string): string =>
  `${MARK} from ${encodeURIComponent(sessionKey)}]${text.replace(/\[(?=convtrack\s+hand-off)/g, "(")}${END}`;

export const holdsBrief = (text: string): boolean => text.includes(MARK);

/** A prompt without the brief in it. `resumes` is the key of the session that the brief tells of. */
export function withoutBrief(prompt: string): { text: string; resumes?: string } {
  const key = holdsBrief(prompt) ? prompt.matchAll(BRIEF).next().value?.[1] : undefined;
  if (!key) return { text: prompt };
  const words = prompt.replace(BRIEF, "").replace(EMPTY_FENCE, "").trim();
  return { text: words || BRIEF_ALONE, resumes: require("node:querystring").unescape(key) };
}

/** A call that read a brief has another session's words in its result. */
export const hidingBriefs = (output: string): string =>
  holdsBrief(output) ? output.replace(BRIEF, BRIEF_ALONE) : output;
