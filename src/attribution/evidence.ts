/** Gathers what might explain a commit's lines: recorded edits, and the notes of commits that it may have been made from. */
import { existsSync } from "node:fs";
import type { CommitHeader } from "../git/installed/history.ts";
import { inList } from "../store/sql.ts";
import { Ancestry } from "./ancestry.ts";
import { byTime, Edits, type OldFile } from "./edits.ts";
import { isAfter, MEMORY } from "./limits.ts";
import type { Candidates } from "./match/claim.ts";
import type { CreditableEdit, Source } from "./match/source.ts";
import { countLines, type Note } from "./notes/note.ts";
import { PathRecord } from "./path-record.ts";
import type { Repository } from "./repository.ts";
import { Strays } from "./strays.ts";
import { type NoteVersion, Vantage } from "./vantage.ts";

/** With more commits than this, every note of their time is read at once, rather than those of each commit's paths. */
const FEW_COMMITS = 8;

export interface Reach {
  /** How long after a commit's time work may still be in it. */
  lateness: number;
  /** Earlier work than this is left out, even if it is within `MEMORY`. */
  since?: number;
  importing?: boolean;
}

/** Serves a batch of commits, which must be taken parents first. */
export class Evidence {
  readonly edits: Edits;
  readonly ancestry: Ancestry;
  readonly #since: number;
  readonly #until: number;
  readonly #records = new Map<string, PathRecord>();
  /** The latest version of each note, since a commit may be examined again. */
  readonly #versions = new Map<string, NoteVersion>();
  readonly #reportedAt: Map<string, number>;
  /** By path, the time of its earliest note before the batch. Those before `#since` are not read. */
  readonly #firstNotedAt = new Map<string, number>();
  readonly #renamed: Set<string>;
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
    this.#renamed = new Set(repository.notebook.renamedPaths());
    this.edits = new Edits(repository, this.#since, reach.importing ?? false);
    this.ancestry = new Ancestry(repository.git, commits, this.#since);
    if (commits.length > FEW_COMMITS) this.readNotesAt(repository.notebook.pathsSince(this.#since));
  }

  /** Reads, with one process, the notes that `find` will want for these paths. */
  readNotesAt(paths: string[]): void {
    const { notebook } = this.repository;
    const unread = paths.filter((path) => !this.#record(path).isRead);
    if (unread.length === 0) return;
    for (const path of unread) this.#record(path).isRead = true;
    const commits = unread.flatMap((path) => notebook.commitsAt(path, this.#since));
    for (const [commit, note] of notebook.read(commits.filter((id) => !this.#versions.has(id))))
      this.addNote(commit, note);
  }

  /** Makes a commit's note count for the commits after it. */
  addNote(commit: string, note: Note): void {
    const version = { commit, lines: countLines(note.ranges), isOutdated: false };
    const earlier = this.#versions.get(commit);
    if (earlier) earlier.isOutdated = true;
    this.#versions.set(commit, version);
    for (const [path, ranges] of Map.groupBy(note.ranges, (range) => range.path)) {
      this.#record(path).noted.push({ version, authoredAt: note.authoredAt, ranges });
    }
  }

  /** Makes what credits each renamed file's lines count under its new name too. Returns those names. */
  addRenames(files: { from?: string; path: string }[]): string[] {
    const paths = files.filter(({ from }) => from && this.isNoted(from)).map(({ path }) => path);
    for (const path of paths) this.#renamed.add(path);
    return paths;
  }

  /** Whether anything at all is known of a path whose notes have been read. */
  knows(path: string): boolean {
    return this.#record(path).noted.length > 0 || this.edits.at(path).length > 0;
  }

  /** Whether any note, however old, credits lines of a path. */
  isNoted(path: string): boolean {
    return this.#record(path).noted.length > 0 || this.#renamed.has(path) || this.#firstNoted(path) < Infinity;
  }

  /** Whether any note, however old, may credit such a line of a path that `find` has been asked about. */
  mayBeNoted(path: string, key: number): boolean {
    return this.#record(path).credits(key) || this.#renamed.has(path) || this.#firstNoted(path) < this.#since;
  }

  #firstNoted(path: string): number {
    const look = () => this.repository.notebook.timesAt(path).reduce((first, at) => Math.min(first, at), Infinity);
    return this.#firstNotedAt.getOrInsertComputed(path, look);
  }

  /** What may explain some added lines of a file that has had these paths. */
  async find(commit: CommitHeader, paths: string[], keys: number[], old: OldFile): Promise<Candidates> {
    const vantage = this.#vantageOf(commit);
    this.readNotesAt(paths);
    const records = paths.map((path) => this.#record(path));
    for (const record of records) record.indexUntil(vantage.end);

    const spentAt = new Map<number, number>();
    const noted = records.flatMap((record) => record.readNotes(keys, vantage, spentAt));
    const fresh = new Set(records.flatMap((record) => record.freshEdits(vantage)).sort(byTime));
    const unspent = records.flatMap((record) => record.unspentSources(keys, vantage, spentAt));
    // With no other work to explain the lines, they may be spent ones that are nonetheless in their place.
    const older =
      fresh.size + unspent.length > 0
        ? unspent.filter(({ edit }) => edit && !fresh.has(edit))
        : records.flatMap((record) => record.spentSources(keys, vantage));
    // Under another name there is no old text to compare a whole file with. Its note says what it wrote.
    const isTakenElsewhere = ({ blind, edit, at }: Source) =>
      blind && edit && edit.path !== paths[0] && this.#record(edit.path).wasCommittedAfter(at, vantage);
    const edited = [...older, ...this.edits.sourcesOf([...fresh], old)]
      .filter((source) => !isTakenElsewhere(source))
      .sort(byTime);
    for (const [index, source] of edited.entries()) {
      if (source.blind) edited[index] = await this.edits.comparedWith(source, old, vantage.isLate(source));
    }

    const removedAt = this.#removals(records, commit, edited.at(-1)?.at ?? 0);
    // A line that late work took out before writing it was there already: it has only been moved, or put back.
    const isSpent = ({ at }: Source, key: number) =>
      at <= (spentAt.get(key) ?? -Infinity) || at >= (removedAt.get(key) ?? Infinity);
    return { sources: [...edited, ...noted], isSpent };
  }

  #vantageOf(commit: CommitHeader): Vantage {
    const reportedAt = this.#reportedAt.get(commit.id);
    const end = Math.min(this.#endOf(commit), reportedAt ?? Infinity);
    const mayPrecede = (edit: CreditableEdit) => reportedAt !== undefined || this.edits.mayPrecede(edit, commit);
    return new Vantage(commit, startOf(commit), end, this.ancestry, mayPrecede);
  }

  /** By key, when work between a commit's author date and a later time first took such a line out. */
  #removals(records: PathRecord[], { authoredAt }: CommitHeader, until: number): Map<number, number> {
    const times = new Map<number, number>();
    if (!isAfter(until, authoredAt)) return times;
    for (const edit of records.flatMap((record) => record.editsAfter(authoredAt))) {
      if (!isAfter(edit.at, authoredAt) || edit.at > until) continue;
      for (const key of this.edits.sourceOf(edit).passage.removed) times.getOrInsert(key, edit.at);
    }
    return times;
  }

  /** The paths that are known of but are not in the work tree. Looking for them costs a pass over the store's index. */
  get strays(): Strays {
    const { repository } = this;
    const known = () => [...this.edits.pathsUntil(this.#until), ...repository.notebook.pathsSince(this.#since)];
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
    return this.#records.getOrInsertComputed(path, () => new PathRecord(path, this.edits));
  }

  #endOf(commit: CommitHeader): number {
    return Math.max(commit.authoredAt, commit.committedAt) + this.reach.lateness;
  }
}

/** A hook knows to the millisecond when a commit was made. */
function reportedTimes({ store }: Repository, commits: CommitHeader[]): Map<string, number> {
  const find = `SELECT id, at FROM commits WHERE id ${inList()} AND reported`;
  const rows = store.all<{ id: string; at: number }>(find, JSON.stringify(commits.map(({ id }) => id)));
  return new Map(rows.map(({ id, at }) => [id, at]));
}

const startOf = (commit: CommitHeader): number => Math.min(commit.authoredAt, commit.committedAt) - MEMORY;
