import { UNKNOWN } from "./lines.ts";
import { type Source, seedsOf } from "./source.ts";

/** A source, and the time by which it is filed. */
export interface Entry {
  source: Source;
  at: number;
}

/** Sources by the lines that they wrote, so that a commit's cost depends on its own size and not on the file's history. */
export class SourceIndex {
  readonly #byKey = new Map<number, Entry[]>();

  add(source: Source, at = source.at): void {
    const entry = { source, at };
    for (const index of seedsOf(source.passage)) {
      const key = source.passage.keys[index] ?? UNKNOWN;
      const entries = this.#byKey.get(key);
      const last = entries?.[entries.length - 1];
      if (!entries || !last) this.#byKey.set(key, [entry]);
      else if (last.at > at) entries.splice(entries.findLastIndex((other) => other.at <= at) + 1, 0, entry);
      else if (last !== entry) entries.push(entry);
    }
  }

  /** The latest of those that wrote a line and that pass a test. It is not asked about any that are earlier. */
  latest(key: number, test: (entry: Entry) => boolean): Entry | undefined {
    return this.#byKey.get(key)?.findLast(test);
  }
}
