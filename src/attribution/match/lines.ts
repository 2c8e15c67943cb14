/** How lines are compared. Keys are written into notes, so changing `keyOf` needs a new note format. */

/** The key of a line that is not known: a gap between hunks, or beyond either end of a file. It equals nothing. */
export const UNKNOWN = 0;

const CLOSING_WORD = /^\s*(end|fi|done|esac|<\/[\w.-]+>)[\s;,)]*$/;
const LONGEST_CLOSING_WORD = 11;

const FNV_PRIME = 0x01000193;

const isSpace = (code: number): boolean => code <= 32 || code === 0xfeff;
const isWordCharacter = (code: number): boolean =>
  code > 127 ? code !== 0xfeff : (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);

const isClosingWord = (text: string, weight: number): boolean =>
  weight > 1 && weight <= LONGEST_CLOSING_WORD && CLOSING_WORD.test(text);

/** How much a line says: its letters and digits up to `most`, or nothing if it only closes a block. */
export function weightOf(text: string, most: number): number {
  let weight = 0;
  for (let index = 0; index < text.length && weight < most; index++)
    if (isWordCharacter(text.charCodeAt(index))) weight++;
  return isClosingWord(text, weight) ? 0 : weight;
}

/**
 * FNV-1a of a line without what formatters change: the kind of quote, a final comma or semicolon, and all white
 * space but one between words. It is cut to 30 bits so that it stays a small integer, and the lowest says whether the line has any weight.
 */
export function keyOf(text: string): number {
  let end = text.length;
  while (end > 0 && isSpace(text.charCodeAt(end - 1))) end--;
  if (end > 0 && (text[end - 1] === "," || text[end - 1] === ";")) end--;
  let hash = 0x811c9dc5 | 0;
  let weight = 0;
  // The index just after the last character that was not white space, if it was a letter or a digit.
  let wordEnd = 0;
  for (let index = 0; index < end; index++) {
    const code = text.charCodeAt(index);
    if (isSpace(code)) continue;
    if (isWordCharacter(code)) {
      if (wordEnd > 0 && wordEnd < index) hash = Math.imul(hash ^ 32, FNV_PRIME);
      wordEnd = index + 1;
      weight++;
    } else wordEnd = 0;
    hash = Math.imul(hash ^ (code === 39 ? 34 : code), FNV_PRIME);
  }
  return ((hash >>> 3 || 1) << 1) | (weight === 0 || isClosingWord(text, weight) ? 0 : 1);
}

/** False for blank lines, brackets and the like, which are everywhere and so prove nothing. */
export const hasWords = (key: number): boolean => (key & 1) === 1;

export const closesBlock = (text: string): boolean => /^\s*[)\]}]/.test(text) || CLOSING_WORD.test(text);

export const BLANK = keyOf("");

export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** The width of a line's indentation, or -1 if it is blank. */
export function indentOf(text: string): number {
  for (let index = 0; index < text.length; index++) if (!isSpace(text.charCodeAt(index))) return index;
  return -1;
}

/** For each line, the next one at the same indentation with only deeper ones between, or -1: for `if (a) {`, its `}`. */
export function blockEnds(texts: string[]): number[] {
  const ends = texts.map(() => -1);
  const open: { index: number; indent: number }[] = [];
  for (const [index, text] of texts.entries()) {
    const indent = indentOf(text);
    if (indent < 0) continue;
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      if (last.indent === indent) ends[last.index] = index;
      open.pop();
    }
    open.push({ index, indent });
  }
  return ends;
}
