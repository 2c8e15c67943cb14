/** What is known of one path: its edits and its notes, indexed as far as the commits so far have needed. */

import { hasWords, UNKNOWN } from "../../text/line-keys.ts";
import { type AuthoredPassage, type CreditableEdit, passageOfRange } from "../match/authored-passage.ts";
import { MARGIN, type Range } from "../notes/note.ts";
import type { CommitWindow, NoteVersion } from "./commit-window.ts";
import { byTime, type Edits } from "./edits.ts";
import { isFragment } from "./fragments.ts";
import { Timeline } from "./timeline.ts";

/** This many of a file's edits since its last commit are always tried; older ones, only if a line of theirs is there. */
const MAX_FRESH_EDITS = 200;
const MAX_COMMITTED_EDITS = 4;

/** What one note says of the path. */
export interface Noted {
  version: NoteVersion;
  authoredAt: number;
  ranges: Range[];
}

interface NotedRange {
  /** An edit up to this time that wrote one of the range's lines counts as committed. */
  at: number;
  range: Range;
  version: NoteVersion;
  source: AuthoredPassage | undefined;
}

export class PathIndex {
  readonly noted: Noted[] = [];
  /** The notes that were there before the batch have been added. */
  isRead = false;
  readonly #ranges = new Timeline<NotedRange>();
  readonly #sources = new Timeline<AuthoredPassage>();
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
        const at = Math.max(range.at, noted.authoredAt + 999);
        this.#indexRange({ at, range, version: noted.version, source: undefined });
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

  /** Adds to `committedAt` when an ancestor last took each of some lines. Returns the ranges of other commits that have any. */
  readNotes(keys: number[], window: CommitWindow, committedAt: Map<number, number>): AuthoredPassage[] {
    const sources = new Set<AuthoredPassage>();
    const isInAncestor = (item: NotedRange) => {
      if (item.at < window.start) return true;
      const relation = window.relationTo(item.version);
      if (relation === "other" && item.range.at <= window.end) {
        const { range, version: note } = item;
        const { author, evidence, at, intent } = range;
        item.source ??= {
          passage: passageOfRange(range),
          author,
          evidence,
          at,
          intent,
          lacksOldText: false,
          edit: undefined,
          note,
        };
        sources.add(item.source);
      }
      return relation === "ancestor";
    };
    for (const key of keys) {
      const committed = this.#ranges.latest(key, isInAncestor);
      if (committed && committed.at > (committedAt.get(key) ?? 0)) committedAt.set(key, committed.at);
    }
    return [...sources];
  }

  /** The edits that a hook left waiting or saw go into the commit, and those made since the path's last one. */
  freshEdits(window: CommitWindow): CreditableEdit[] {
    const { id, authoredAt } = window.commit;
    // A rebase puts a commit on top of others that were made after its work.
    const isEarlier = (noted: Noted) =>
      noted.authoredAt <= authoredAt && window.relationTo(noted.version) === "ancestor";
    const lastCommit = this.noted.findLast(isEarlier)?.authoredAt ?? 0;
    this.#tracked ??= Map.groupBy(this.edits.at(this.path), (edit) => (edit.open ? "open" : edit.commit_id));
    const tracked = [...(this.#tracked.get("open") ?? []), ...(this.#tracked.get(id) ?? [])];
    const since = this.editsAfter(lastCommit).filter((edit) => !window.isLate(edit) || isFragment(edit));
    const fresh = tracked.length > 0 ? [...new Set([...tracked, ...since])].sort(byTime) : since;
    return fresh.filter((edit) => window.isInTime(edit)).slice(-MAX_FRESH_EDITS);
  }

  /** Whether an ancestor of the commit has work on the path from this time or later. */
  wasCommittedAfter(at: number, window: CommitWindow): boolean {
    return this.noted.some(
      ({ version, ranges }) => ranges.some((range) => range.at >= at) && window.relationTo(version) === "ancestor",
    );
  }

  /** The indexed edits that were made after a time, oldest first. */
  editsAfter(time: number): CreditableEdit[] {
    const all = this.edits.at(this.path);
    let first = this.#indexedEdits;
    while (first > 0 && (all[first - 1] as CreditableEdit).at > time) first--;
    return all.slice(first, this.#indexedEdits);
  }

  /** The edits that wrote any of some lines since a commit last took it. */
  uncommittedSources(keys: number[], window: CommitWindow, committedAt: Map<number, number>): AuthoredPassage[] {
    const sources = new Set<AuthoredPassage>();
    let last: AuthoredPassage | undefined;
    const alreadyCommitted = (source: AuthoredPassage, key: number) => {
      if (source.at < window.start || source.at <= (committedAt.get(key) ?? 0)) return true;
      if (source !== last) sources.add(source);
      last = source;
      return false;
    };
    for (const key of keys) this.#sources.latest(key, alreadyCommitted);
    return [...sources].filter(({ edit }) => edit && window.isInTime(edit));
  }

  /** The last few edits before the commit that wrote each of some lines. */
  committedSources(keys: number[], window: CommitWindow): AuthoredPassage[] {
    const sources = new Set<AuthoredPassage>();
    for (const key of keys) {
      let count = 0;
      this.#sources.latest(key, (source) => {
        if (!source.edit || window.isLate(source) || !window.isInTime(source.edit)) return false;
        sources.add(source);
        return ++count === MAX_COMMITTED_EDITS;
      });
    }
    return [...sources];
  }
}
