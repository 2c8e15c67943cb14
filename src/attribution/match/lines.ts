/** How lines are compared. Keys are written into notes, so changing `keyOf` needs a new note format. */

/** The key of a line that is not known: a gap between hunks, or beyond either end of a file. It equals nothing. */
export const UNKNOWN = 0;

const CLOSING_WORD = /^\s*(end|fi|done|esac|<\/[\w.-]+>)[\s;,)]*$/;
const LONGEST_CLOSING_WORD = 11;

const FNV_PRIME = 0x01000193;

/** What a character is. Its lowest bit says that it is not white space, and the next that it is a letter or a digit. */
const SPACE = 0;
const SIGN = 1;
const WORD = 3;
const ASCII = new Uint8Array(128).fill(SIGN, 33).fill(WORD, 48, 58).fill(WORD, 65, 91).fill(WORD, 97, 123);
const kindOf = (code: number): number => (code < 128 ? (ASCII[code] ?? SPACE) : code === 0xfeff ? SPACE : WORD);

const isSpace = (code: number): boolean => kindOf(code) === SPACE;

/** Saves most lines the search for `CLOSING_WORD`. */
const mayBeClosingWord = (weight: number, first: string): boolean =>
  weight > 1 && weight <= LONGEST_CLOSING_WORD && ("efd<".includes(first) || first > "~");

/** How much a line says: its letters and digits, up to `most`. */
export function weightOf(text: string, most: number): number {
  let weight = 0;
  for (let index = 0; index < text.length && weight < most; index++) weight += kindOf(text.charCodeAt(index)) >> 1;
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
  if (end > start && (text[end - 1] === "," || text[end - 1] === ";")) end--;
  let hash = 0x811c9dc5 | 0;
  let weight = 0;
  // Each is 0 or 1, since a branch on the kind of character would be mispredicted at every word's edge.
  let isAfterWord = 0;
  let isBetweenWords = 0;
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index);
    const kind = kindOf(code);
    const isSolid = kind & 1;
    const isWord = kind >> 1;
    if (isBetweenWords & isWord) hash = Math.imul(hash ^ 32, FNV_PRIME);
    hash ^= (hash ^ Math.imul(hash ^ (code === 39 ? 34 : code), FNV_PRIME)) & -isSolid;
    isBetweenWords = (isBetweenWords | isAfterWord) & ~isSolid;
    isAfterWord = isWord;
    weight += isWord;
  }
  const isBare =
    weight === 0 || (mayBeClosingWord(weight, text.charAt(start)) && CLOSING_WORD.test(text.slice(from, to)));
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
