/** What is known of one path: its edits and its notes, indexed as far as the commits so far have needed. */

import { hasWords, UNKNOWN } from "../text/line-keys.ts";
import { byTime, type Edits } from "./edits.ts";
import { isFragment } from "./fragments.ts";
import { type CreditableEdit, type Source, sourceOfRange } from "./match/source.ts";
import { Timeline } from "./match/timeline.ts";
import { MARGIN, type Range } from "./notes/note.ts";
import type { NoteVersion, Vantage } from "./vantage.ts";

/** This many of a file's edits since its last commit are always tried; older ones, only if a line of theirs is there. */
const MAX_FRESH_EDITS = 200;
const MAX_SPENT_EDITS = 4;

/** What one note says of the path. */
export interface Noted {
  version: NoteVersion;
  authoredAt: number;
  ranges: Range[];
}

interface NotedRange {
  /** Whatever was written up to this time, and is like one of the range's lines, went into it. */
  at: number;
  range: Range;
  version: NoteVersion;
  source: Source | undefined;
}

export class PathRecord {
  readonly noted: Noted[] = [];
  /** The notes that were there before the batch have been added. */
  isRead = false;
  readonly #ranges = new Timeline<NotedRange>();
  readonly #sources = new Timeline<Source>();
  /** By the commit that took them, or under `open`, the edits that a hook has kept track of. */
  #tracked?: Map<string | null, CreditableEdit[]>;
  #indexedNotes = 0;
  #indexedEdits = 0;

  constructor(
    private readonly path: string,
    private readonly edits: Edits,
  ) {}

  indexUntil(until: number): void {
    const all = this.edits.at(this.path);
    for (let edit = all[this.#indexedEdits]; edit && edit.at <= until; edit = all[++this.#indexedEdits]) {
      const source = this.edits.sourceOf(edit);
      const { keys, seeds } = source.passage;
      for (const seed of seeds) this.#sources.add(keys[seed] ?? UNKNOWN, source);
    }
    for (const noted of this.noted.splice(this.#indexedNotes).sort((a, b) => a.authoredAt - b.authoredAt)) {
      this.#indexedNotes = this.noted.push(noted);
      for (const range of noted.ranges) {
        this.#indexRange({
          at: Math.max(range.at, noted.authoredAt + 999),
          range,
          version: noted.version,
          source: undefined,
        });
      }
    }
  }

  #indexRange(item: NotedRange): void {
    const keys = item.range.keys.subarray(MARGIN, -MARGIN);
    const isWorded = keys.some(hasWords);
    for (let index = 0; index < keys.length; index++) {
      const key = (keys[index] ?? UNKNOWN) | 0;
      if (isWorded ? hasWords(key) : key !== UNKNOWN) this.#ranges.add(key, item);
    }
  }

  /** Whether any of the notes credits such a line. */
  credits(key: number): boolean {
    return this.#ranges.latest(key, () => true) !== undefined;
  }

  /** Adds to `spentAt` when an ancestor last took each of some lines. Returns the ranges of other commits that have any. */
  readNotes(keys: number[], vantage: Vantage, spentAt: Map<number, number>): Source[] {
    const sources = new Set<Source>();
    const isSpender = (item: NotedRange) => {
      if (item.at < vantage.start) return true;
      const relation = vantage.relationTo(item.version);
      if (relation === "other" && item.range.at <= vantage.end) {
        item.source ??= sourceOfRange(item.range, item.version);
        sources.add(item.source);
      }
      return relation === "ancestor";
    };
    for (const key of keys) {
      const spender = this.#ranges.latest(key, isSpender);
      if (spender && spender.at > (spentAt.get(key) ?? 0)) spentAt.set(key, spender.at);
    }
    return [...sources];
  }

  /** The edits that a hook left waiting or saw go into the commit, and those made since the path's last one. */
  freshEdits(vantage: Vantage): CreditableEdit[] {
    const { id, authoredAt } = vantage.commit;
    // A rebase puts a commit on top of others that were made after its work.
    const isEarlier = (noted: Noted) =>
      noted.authoredAt <= authoredAt && vantage.relationTo(noted.version) === "ancestor";
    const lastCommit = this.noted.findLast(isEarlier)?.authoredAt ?? 0;
    this.#tracked ??= Map.groupBy(this.edits.at(this.path), (edit) => (edit.open ? "open" : edit.commit_id));
    const tracked = [...(this.#tracked.get("open") ?? []), ...(this.#tracked.get(id) ?? [])];
    const since = this.editsAfter(lastCommit).filter((edit) => !vantage.isLate(edit) || isFragment(edit));
    const fresh = tracked.length > 0 ? [...new Set([...tracked, ...since])].sort(byTime) : since;
    return fresh.filter((edit) => vantage.isInTime(edit)).slice(-MAX_FRESH_EDITS);
  }

  /** Whether an ancestor of the commit has work on the path from this time or later. */
  wasCommittedAfter(at: number, vantage: Vantage): boolean {
    return this.noted.some(
      ({ version, ranges }) => ranges.some((range) => range.at >= at) && vantage.relationTo(version) === "ancestor",
    );
  }

  /** The indexed edits that were made after a time, oldest first. */
  editsAfter(time: number): CreditableEdit[] {
    const all = this.edits.at(this.path);
    let first = this.#indexedEdits;
    while (first > 0 && (all[first - 1] as CreditableEdit).at > time) first--;
    return all.slice(first, this.#indexedEdits);
  }

  /** The edits that wrote any of some lines since it was last spent. */
  unspentSources(keys: number[], vantage: Vantage, spentAt: Map<number, number>): Source[] {
    const sources = new Set<Source>();
    let last: Source | undefined;
    const isSpent = (source: Source, key: number) => {
      if (source.at < vantage.start || source.at <= (spentAt.get(key) ?? 0)) return true;
      if (source !== last) sources.add(source);
      last = source;
      return false;
    };
    for (const key of keys) this.#sources.latest(key, isSpent);
    return [...sources].filter(({ edit }) => edit && vantage.isInTime(edit));
  }

  /** The last few edits before the commit that wrote each of some lines. */
  spentSources(keys: number[], vantage: Vantage): Source[] {
    const sources = new Set<Source>();
    for (const key of keys) {
      let count = 0;
      this.#sources.latest(key, (source) => {
        if (!source.edit || vantage.isLate(source) || !vantage.isInTime(source.edit)) return false;
        sources.add(source);
        return ++count === MAX_SPENT_EDITS;
      });
    }
    return [...sources];
  }
}
