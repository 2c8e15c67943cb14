/** Gathers what might explain a commit's lines: recorded edits, and the notes of commits that it may have been made from. */
import { existsSync } from "node:fs";
import { ancestry, type CommitHeader } from "./commits.ts";
import { byTime, Edits, editedPaths, isFragment } from "./edits.ts";
import { MEMORY } from "./limits.ts";
import { type Candidates, isAfter } from "./match/match.ts";
import { type CreditableEdit, type Source, sourceOfRange } from "./match/source.ts";
import { SourceIndex } from "./match/source-index.ts";
import { countLines, type Note, type Range } from "./notes/note.ts";
import type { Repository } from "./repository.ts";
import { Strays } from "./strays.ts";

/** With more commits than this, every note of their time is read at once, rather than those of each commit's paths. */
const FEW_COMMITS = 8;

/** This many of a file's edits since its last commit are always tried; older ones, only if a line of theirs is there. */
const MAX_FRESH_EDITS = 200;
const MAX_SPENT_EDITS = 4;

export interface Reach {
  /** How long after a commit's time work may still be in it. */
  lateness: number;
  /** Earlier work than this is left out, even if it is within `MEMORY`. */
  since?: number;
  importing?: boolean;
}

/** What one note says of one path. */
interface Noted {
  origin: { commit: string; lines: number };
  authoredAt: number;
  ranges: Range[];
}

/** What is known of one path. It is indexed as far as the commits so far have needed. */
interface PathRecord {
  noted: Noted[];
  edits: SourceIndex;
  notes: SourceIndex;
  indexedEdits: number;
  indexedNotes: number;
  isRead: boolean;
}

/** Serves a batch of commits, which must be taken parents first. */
export class Evidence {
  readonly edits: Edits;
  readonly #since: number;
  readonly #until: number;
  readonly #isAncestor: ReturnType<typeof ancestry>;
  readonly #records = new Map<string, PathRecord>();
  /** The latest version of each note, since a commit may be examined again. */
  readonly #origins = new Map<string, Noted["origin"]>();
  readonly #reportedAt: Map<string, number>;
  #strays?: Strays;

  constructor(
    private readonly repository: Repository,
    commits: CommitHeader[],
    private readonly reach: Reach,
  ) {
    const earliest = commits.reduce((first, commit) => Math.min(first, startOf(commit)), Infinity);
    this.#since = Math.max(earliest, reach.since ?? 0);
    this.#until = commits.reduce((last, commit) => Math.max(last, this.#endOf(commit)), 0);
    this.#reportedAt = reportedTimes(repository, commits);
    this.edits = new Edits(repository, this.#since, reach.importing ?? false);
    this.#isAncestor = ancestry(repository.git, commits, this.#since);
    if (commits.length > FEW_COMMITS) this.readNotesAt(repository.notebook.pathsSince(this.#since));
  }

  /** Reads, with one process, the notes that `find` will want for these paths. */
  readNotesAt(paths: string[]): void {
    const { notebook } = this.repository;
    const unread = paths.map((path) => [path, this.#record(path)] as const).filter(([, record]) => !record.isRead);
    for (const [, record] of unread) record.isRead = true;
    const commits = unread.flatMap(([path]) => notebook.commitsAt(path, this.#since));
    for (const [commit, note] of notebook.read(commits.filter((id) => !this.#origins.has(id))))
      this.addNote(commit, note);
  }

  /** Makes a commit's note count for the commits after it. */
  addNote(commit: string, note: Note): void {
    const origin = { commit, lines: countLines(note.ranges) };
    this.#origins.set(commit, origin);
    for (const [path, ranges] of Map.groupBy(note.ranges, (range) => range.path)) {
      this.#record(path).noted.push({ origin, authoredAt: note.authoredAt, ranges });
    }
  }

  /** Whether anything at all is known of a path whose notes have been read. */
  knows(path: string): boolean {
    return this.#record(path).noted.length > 0 || this.edits.at(path).length > 0;
  }

  /** Whether any note, however old, credits lines of a path. */
  isNoted(path: string): boolean {
    return this.#record(path).noted.length > 0 || this.repository.notebook.commitsAt(path, 0).length > 0;
  }

  /** What may explain some added lines of a file that has had these paths. */
  find(commit: CommitHeader, paths: string[], keys: number[], oldText: () => string): Candidates {
    const [start, end] = [startOf(commit), Math.min(this.#endOf(commit), this.#reportedAt.get(commit.id) ?? Infinity)];
    const isInTime = (edit: CreditableEdit) =>
      edit.commit_id === commit.id ||
      (edit.at >= start && edit.at <= end && (this.#reportedAt.has(commit.id) || this.edits.mayPrecede(edit, commit)));
    const isLate = ({ at }: { at: number }) => isAfter(at, commit.authoredAt);
    const isOther = (origin?: Noted["origin"]) =>
      origin?.commit !== commit.id && this.#origins.get(origin?.commit ?? "") === origin;
    const isAncestor = (origin?: Noted["origin"]) => this.#isAncestor(origin?.commit ?? "", commit, start);
    this.readNotesAt(paths);
    const records = paths.map((path) => this.#indexed(path, end));

    const spentAt = new Map<number, number>();
    const noted = new Set<Source>();
    for (const { notes } of records) {
      for (const key of keys) {
        const spender = notes.latest(key, ({ source, at }) => {
          if (at < start) return true;
          if (!isOther(source.note)) return false;
          if (isAncestor(source.note)) return true;
          if (source.at <= end) noted.add(source);
          return false;
        });
        if (spender && spender.at > (spentAt.get(key) ?? 0)) spentAt.set(key, spender.at);
      }
    }

    const fresh = new Set<CreditableEdit>();
    const older = new Set<Source>();
    for (const [position, record] of records.entries()) {
      // A rebase puts a commit on top of others that were made after its work.
      const isEarlier = ({ origin, authoredAt }: Noted) =>
        authoredAt <= commit.authoredAt && isOther(origin) && isAncestor(origin);
      const lastCommit = record.noted.findLast(isEarlier)?.authoredAt ?? 0;
      const isFresh = (edit: CreditableEdit) =>
        edit.open || edit.commit_id === commit.id || (edit.at > lastCommit && (!isLate(edit) || isFragment(edit)));
      const own = this.edits.at(paths[position] ?? "").filter((edit) => isFresh(edit) && isInTime(edit));
      for (const edit of own.slice(-MAX_FRESH_EDITS)) fresh.add(edit);
      for (const key of keys) {
        const after = Math.max(spentAt.get(key) ?? 0, start - 1);
        record.edits.latest(key, ({ source, at }) => {
          if (at > after && source.edit && !fresh.has(source.edit) && isInTime(source.edit)) older.add(source);
          return at <= after;
        });
      }
    }
    // With no other work to explain the lines, they may be spent ones that are nonetheless in their place.
    const tried =
      fresh.size + older.size > 0 ? older : spentSources(records, keys, (edit) => !isLate(edit) && isInTime(edit));
    const edited = [...tried, ...this.edits.sourcesOf([...fresh].sort(byTime), oldText)].sort(byTime);
    const removedAt = this.#removals(paths, commit, edited.at(-1)?.at ?? 0);
    // A line that late work took out before writing it was there already: it has only been moved, or put back.
    const isSpent = ({ at }: Source, key: number) =>
      at <= (spentAt.get(key) ?? -Infinity) || at >= (removedAt.get(key) ?? Infinity);
    return { sources: [...edited, ...noted], isSpent };
  }

  /** By key, when work between a commit's author date and a later time first took such a line out. */
  #removals(paths: string[], { authoredAt }: CommitHeader, until: number): Map<number, number> {
    const times = new Map<number, number>();
    if (!isAfter(until, authoredAt)) return times;
    for (const edit of paths.flatMap((path) => this.edits.at(path))) {
      if (!isAfter(edit.at, authoredAt) || edit.at > until) continue;
      for (const key of this.edits.sourceOf(edit).passage.removed) times.getOrInsert(key, edit.at);
    }
    return times;
  }

  /** The paths that are known of but are not in the work tree. Looking for them costs a pass over the store's index. */
  get strays(): Strays {
    const { repository } = this;
    const known = () => [
      ...editedPaths(repository, this.#since, this.#until),
      ...repository.notebook.pathsSince(this.#since),
    ];
    this.#strays ??= new Strays(
      [...new Set(known())].filter((path) => !existsSync(`${repository.checkout.root}/${path}`)),
      (paths) => {
        this.readNotesAt(paths);
        return paths.map((path) => [
          ...this.edits.at(path).flatMap((edit) => this.edits.sourceOf(edit).passage.keys),
          ...this.#record(path).noted.flatMap(({ ranges }) => ranges.flatMap((range) => [...range.keys])),
        ]);
      },
    );
    return this.#strays;
  }

  #record(path: string): PathRecord {
    return this.#records.getOrInsertComputed(path, () => {
      return {
        noted: [],
        edits: new SourceIndex(),
        notes: new SourceIndex(),
        indexedEdits: 0,
        indexedNotes: 0,
        isRead: false,
      };
    });
  }

  #indexed(path: string, until: number): PathRecord {
    const record = this.#record(path);
    const edits = this.edits.at(path);
    for (let edit = edits[record.indexedEdits]; edit && edit.at <= until; edit = edits[++record.indexedEdits]) {
      record.edits.add(this.edits.sourceOf(edit));
    }
    const unindexed = record.noted.splice(record.indexedNotes).sort((a, b) => a.authoredAt - b.authoredAt);
    for (const noted of unindexed) {
      record.indexedNotes = record.noted.push(noted);
      // Whatever was written up to the second of the commit, and is like one of its lines, went into it.
      for (const range of noted.ranges)
        record.notes.add(sourceOfRange(range, noted.origin), Math.max(range.at, noted.authoredAt + 999));
    }
    return record;
  }

  #endOf(commit: CommitHeader): number {
    return Math.max(commit.authoredAt, commit.committedAt) + this.reach.lateness;
  }
}

/** A hook knows to the millisecond when a commit was made. A time in whole seconds is only git's own. */
function reportedTimes({ store }: Repository, commits: CommitHeader[]): Map<string, number> {
  const find = "SELECT id, at FROM commits WHERE id IN (SELECT value FROM json_each(?)) AND at % 1000 > 0";
  const rows = store.all<{ id: string; at: number }>(find, JSON.stringify(commits.map(({ id }) => id)));
  return new Map(rows.map(({ id, at }) => [id, at]));
}

/** The last few edits that wrote each of some lines. */
function spentSources(records: PathRecord[], keys: number[], test: (edit: CreditableEdit) => boolean): Set<Source> {
  const sources = new Set<Source>();
  for (const { edits } of records) {
    for (const key of keys) {
      let count = 0;
      edits.latest(key, ({ source }) => {
        if (!source.edit || !test(source.edit)) return false;
        sources.add(source);
        return ++count === MAX_SPENT_EDITS;
      });
    }
  }
  return sources;
}

const startOf = (commit: CommitHeader): number => Math.min(commit.authoredAt, commit.committedAt) - MEMORY;
