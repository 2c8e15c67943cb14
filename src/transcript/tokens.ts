/**
 * Estimates tokens without a vocabulary. A tokenizer breaks mostly where one kind of character follows another, so each
 * such pair has a cost. The costs were fitted to cl100k_base on prose, code, tool output and several languages.
 */

/** Costs are in hundredths of a token. */
export const SCALE = 100;

/** The columns are the same kinds as the rows, in the same order. */
const ASCII_COSTS = [
  [8, 36, 104, 64, 92, 2], // after a lower-case letter
  [90, 16, 176, 2, 88, 52], // after an upper-case letter
  [122, 200, 32, 52, 76, 32], // after a digit
  [18, 26, 142, 2, 34, 62], // after a space
  [104, 150, 90, 122, 6, 8], // after a newline
  [132, 44, 100, 36, 100, 12], // after anything else
];
/** A character of two bytes, a Han character, any other of three bytes, one of four, and the bytes after the first. */
const WIDE_COSTS = [42, 92, 104, 248, 0];

const NEWLINE = 4;
const OTHER = 5;
const CONTINUATION = 10;

const KINDS = new Uint8Array(256)
  .fill(OTHER)
  .fill(0, 0x61, 0x7b)
  .fill(1, 0x41, 0x5b)
  .fill(2, 0x30, 0x3a)
  .fill(3, 0x20, 0x21)
  .fill(3, 0x09, 0x0a)
  .fill(NEWLINE, 0x0a, 0x0e)
  .fill(CONTINUATION, 0x80, 0xc0)
  .fill(6, 0xc0, 0xe0)
  .fill(8, 0xe0, 0xf0)
  .fill(7, 0xe4, 0xea)
  .fill(9, 0xf0);

const COSTS = new Uint8Array(256);
for (let kind = 0; kind <= CONTINUATION; kind++)
  COSTS.set([...(ASCII_COSTS[Math.min(kind, OTHER)] ?? []), ...WIDE_COSTS], kind << 4);

/** The longest stretch of UTF-8 from `start` that costs no more than `limit`. It ends between characters. */
export function spanWithin(bytes: Uint8Array, start: number, end: number, limit: number) {
  let cost = 0;
  let previous = NEWLINE;
  for (let index = start; index < end; index++) {
    const kind = KINDS[bytes[index] as number] as number;
    const next = cost + (COSTS[(previous << 4) | kind] as number);
    if (next > limit) return { end: index, cost };
    cost = next;
    previous = kind;
  }
  return { end, cost };
}
