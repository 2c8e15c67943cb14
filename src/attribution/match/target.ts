import type { DiffLines } from "../../git/installed/patches.ts";
import { hasWords, UNKNOWN } from "../../text/line-keys.ts";
import { KeyedLines } from "./keyed-lines.ts";

/** A change, indexed for matching. */
export class Target extends KeyedLines {
  readonly added: boolean[];
  readonly #addedAt = new Map<number, number[]>();

  constructor(readonly change: DiffLines) {
    super(change.keys, change.texts);
    this.added = change.added;
  }

  /** Where a key is among the added lines. */
  addedAt(key: number): number[] {
    let lines = this.#addedAt.get(key);
    if (!lines) {
      const copies = this.copiesOf(key);
      lines = copies.filter((line) => this.added[line]);
      if (copies.length > 1) this.#addedAt.set(key, lines);
    }
    return lines;
  }

  /** The keys of the added lines, with few repeats. */
  addedKeys(): number[] {
    const { keys, added } = this;
    const found: number[] = [];
    for (let line = 0; line < keys.length; line++) {
      const copy = this.previousCopy(line);
      if (added[line] && (copy < 0 || !added[copy])) found.push(keys[line] ?? UNKNOWN);
    }
    return found;
  }

  /** The added lines that have words and are not marked in `explained`. */
  unexplained(explained: Uint8Array): number[] {
    const { keys, added } = this;
    const lines: number[] = [];
    for (let line = 0; line < keys.length; line++) {
      if (added[line] && !explained[line] && hasWords(keys[line] ?? UNKNOWN)) lines.push(line);
    }
    return lines;
  }
}
