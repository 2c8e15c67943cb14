import { blockEnds, hasWords, UNKNOWN, weightOf } from "../../text/line-keys.ts";
import { KeyMap, NONE } from "./key-map.ts";

/** One long line is less proof than two shorter ones. */
const MAX_LINE_WEIGHT = 40;

/** A line with less proof than this, such as `return null;`, is an idiom: anyone might have typed it. */
const DISTINCT = 16;

/** A file, or the parts of it that a diff shows, with its lines found by key. */
export class KeyedLines {
  readonly #last: KeyMap;
  /** By line, the one before it that has the same key. */
  readonly #previous: Int32Array;
  readonly #proofs: Float32Array;
  #ends?: Int32Array;

  constructor(
    readonly keys: number[],
    readonly texts: string[],
  ) {
    this.#last = new KeyMap(keys.length);
    this.#previous = new Int32Array(keys.length);
    for (let line = 0; line < keys.length; line++) {
      const key = keys[line] ?? UNKNOWN;
      this.#previous[line] = key === UNKNOWN ? NONE : this.#last.set(key, line);
    }
    this.#proofs = new Float32Array(keys.length).fill(NONE);
  }

  /** The lines that have a key, in order. */
  copiesOf(key: number): number[] {
    const lines: number[] = [];
    for (let line = this.#last.get(key); line !== NONE; line = this.#previous[line] ?? NONE) lines.push(line);
    return lines.reverse();
  }

  /** The line before this one that has the same key, or -1. */
  previousCopy(line: number): number {
    return this.#previous[line] ?? NONE;
  }

  /** How much it proves to find the line here: its weight, shared among its copies. */
  proof(line: number): number {
    const key = this.keys[line] ?? UNKNOWN;
    if (!hasWords(key)) return 0;
    if (this.#proofs[line] === NONE) {
      const copies = this.copiesOf(key);
      const share = weightOf(this.texts[line] ?? "", MAX_LINE_WEIGHT) / copies.length;
      for (const copy of copies) this.#proofs[copy] = share;
    }
    return this.#proofs[line] ?? 0;
  }

  isDistinct(line: number): boolean {
    return this.proof(line) >= DISTINCT;
  }

  /** For `if (a) {`, the line of its `}`; otherwise as `blockEnds` has it. */
  blockEnd(line: number): number {
    this.#ends ??= blockEnds(this.texts);
    return this.#ends[line] ?? NONE;
  }
}
