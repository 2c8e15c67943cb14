/** An edit tool may be given only part of a line. This makes whole lines of it. */
import { lineEnd } from "../../text/line-keys.ts";
import type { CreditableEdit } from "../match/authored-passage.ts";

/** The most places that one fragment is taken from. */
const MAX_OCCURRENCES = 200;

/** A hunk is whole lines, and mostly begins with unchanged ones. What an edit tool was given may begin or end in mid-line. */
export function isFragment({ type, before, after }: CreditableEdit): boolean {
  if (type !== "replace" || !before) return false;
  const firstLine = before.slice(0, before.indexOf("\n") + 1);
  return !(before.endsWith("\n") && after.endsWith("\n") && after.startsWith(firstLine));
}

/** A tool takes a fragment that occurs twice only when it is told to replace them all. */
export const framed = ({ before, after }: CreditableEdit, head: string, tail: string): string =>
  head + after + (before ? tail.replaceAll(before, () => after) : tail);

/** What surrounds a fragment on its first and last lines, wherever it is in a text. */
export function framesOf(fragment: string, text: string): [string, string][] {
  const frames: [string, string][] = [];
  for (let at = text.indexOf(fragment); at >= 0 && frames.length < MAX_OCCURRENCES; ) {
    const end = at + fragment.length;
    const last = fragment.endsWith("\n") ? end : lineEnd(text, end);
    const head = text.slice(at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1, at);
    frames.push([head, text.slice(end, last)]);
    at = text.indexOf(fragment, last);
  }
  return frames;
}
