/** How lines are compared. Keys are written into notes, so changing `keyOf` needs a new note format. */

/** The key of a line that is not known: a gap between hunks, or beyond either end of a file. It equals nothing. */
export const UNKNOWN = 0;

const CLOSING_WORD = /^\s*(end|fi|done|esac|<\/[\w.-]+>)[\s;,)]*$/;
const LONGEST_CLOSING_WORD = 11;

const FNV_PRIME = 0x01000193;

const QUOTE = 34;
const APOSTROPHE = 39;
const COMMA = 44;
const SEMICOLON = 59;

/** A character is 0 if it is white space. Any other is twice the code that is hashed, plus 1 for a letter or a digit. */
const ASCII = new Uint8Array(128).map((_, code) => {
  const isWord = (code >= 48 && code <= 57) || (code >= 65 && code <= 90) || (code >= 97 && code <= 122);
  return code <= 32 ? 0 : 2 * (code === APOSTROPHE ? QUOTE : code) + Number(isWord);
});
const characterOf = (code: number): number => (code < 128 ? (ASCII[code] ?? 0) : code === 0xfeff ? 0 : 2 * code + 1);

const isSpace = (code: number): boolean => characterOf(code) === 0;

/** Saves most lines the search for `CLOSING_WORD`: it begins with `d`, `e`, `f`, `<` or a wide space. */
const mayBeClosingWord = (weight: number, first: number): boolean =>
  weight > 1 && weight <= LONGEST_CLOSING_WORD && ((first >= 100 && first <= 102) || first === 60 || first > 126);

/** How much a line says: its letters and digits, up to `most`. */
export function weightOf(text: string, most: number): number {
  let weight = 0;
  for (let index = 0; index < text.length && weight < most; index++) weight += characterOf(text.charCodeAt(index)) & 1;
  return weight;
}

/**
 * FNV-1a of a line without what formatters change: the kind of quote, a final comma or semicolon, and all white
 * space but one between words. It is cut to 30 bits so that it stays a small integer, and the lowest says whether the
 * line has words. `from` and `to` pick the line out of a longer text, which is quicker than slicing it.
 */
export function keyOf(text: string, from = 0, to = text.length): number {
  let start = from;
  let end = to;
  while (start < end && isSpace(text.charCodeAt(start))) start++;
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  if (end > start && (text.charCodeAt(end - 1) === COMMA || text.charCodeAt(end - 1) === SEMICOLON)) end--;
  let hash = 0x811c9dc5 | 0;
  let weight = 0;
  // Each is 0 or 1, since a branch on the kind of character would be mispredicted at every word's edge.
  let isWord = 0;
  let isAfterWordAndSpace = 0;
  for (let index = start; index < end; index++) {
    const character = characterOf(text.charCodeAt(index));
    if (character === 0) {
      isAfterWordAndSpace = isWord;
      continue;
    }
    isWord = character & 1;
    if (isAfterWordAndSpace & isWord) hash = Math.imul(hash ^ 32, FNV_PRIME);
    hash = Math.imul(hash ^ (character >> 1), FNV_PRIME);
    isAfterWordAndSpace = 0;
    weight += isWord;
  }
  const isBare =
    weight === 0 || (mayBeClosingWord(weight, text.charCodeAt(start)) && CLOSING_WORD.test(text.slice(from, to)));
  return ((hash >>> 3 || 1) << 1) | (isBare ? 0 : 1);
}

/** Where the line that begins at an offset ends. */
export function lineEnd(text: string, start: number): number {
  const newline = text.indexOf("\n", start);
  return newline < 0 ? text.length : newline;
}

export function keysOf(text: string): number[] {
  const keys: number[] = [];
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    keys.push(keyOf(text, start, end));
  }
  return keys;
}

/** False for blank lines, brackets and the like, which are everywhere and so prove nothing. */
export const hasWords = (key: number): boolean => (key & 1) === 1;

export const closesBlock = (text: string): boolean => /^\s*[)\]}]/.test(text) || CLOSING_WORD.test(text);

export const BLANK = keyOf("");

export function countOf(part: string, text: string, from = 0): number {
  let count = 0;
  for (let at = text.indexOf(part, from); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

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
export function blockEnds(texts: string[]): Int32Array {
  const ends = new Int32Array(texts.length).fill(-1);
  const open: number[] = [];
  const indents: number[] = [];
  for (let index = 0; index < texts.length; index++) {
    const indent = indentOf(texts[index] ?? "");
    if (indent < 0) continue;
    while (indents.length > 0 && (indents[indents.length - 1] ?? 0) >= indent) {
      const opener = open.pop() ?? 0;
      if (indents.pop() === indent) ends[opener] = index;
    }
    open.push(index);
    indents.push(indent);
  }
  return ends;
}
