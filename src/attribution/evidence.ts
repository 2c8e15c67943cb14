/** Gathers what might explain a commit's lines: recorded edits, and the notes of commits that it may have been made from. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../text/format.ts";
import { ancestry, type CommitHeader } from "./commits.ts";
import { type CreditableEdit, Edits, editedPaths } from "./edits.ts";
import type { Candidates } from "./match/match.ts";
import { type Passage, type Source, writtenWords } from "./match/source.ts";
import { countLines, lengthOf, MARGIN, type Note, timeOf } from "./notes/note.ts";
import type { Repository } from "./repository.ts";
import { Strays } from "./strays.ts";

/** Work that is older than this when a commit is authored is not looked for in it. */
export const MEMORY = 90 * DAY;

/** Commit times are whole seconds, and a container's clock may be a little off. */
export const CLOCK_SKEW = 30_000;

/** With more commits than this, every note of their time is read at once, rather than those of each commit's paths. */
const FEW_COMMITS = 8;

export interface Reach {
  /** How long after a commit's time work may still be in it. */
  lateness: number;
  importing?: boolean;
}

/** What is known of one path, as one commit sees it. */
export interface Findings extends Candidates {
  edits: Map<Source, CreditableEdit>;
}

/** Serves a batch of commits, which must be taken parents first. */
export class Evidence {
  readonly #edits: Edits;
  readonly #since: number;
  readonly #until: number;
  readonly #ancestorsOf: ReturnType<typeof ancestry>;
  readonly #noted = new Map<string, Set<string>>();
  readonly #notes = new Map<string, { authoredAt: number; at: number; sources: Map<string, Source[]> }>();
  #ancestors?: { of: CommitHeader; all: Set<string> };
  #strays?: Strays;

  constructor(
    private readonly repository: Repository,
    commits: CommitHeader[],
    private readonly reach: Reach,
  ) {
    this.#since = commits.reduce((first, commit) => Math.min(first, startOf(commit)), Infinity);
    this.#until = commits.reduce((last, commit) => Math.max(last, this.#endOf(commit)), 0);
    this.#edits = new Edits(repository, this.#since, reach.importing ?? false);
    this.#ancestorsOf = ancestry(repository.git, commits, this.#since);
    if (commits.length > FEW_COMMITS) this.readNotesAt(repository.notebook.pathsSince(this.#since));
  }

  /** Reads, with one process, the notes that `find` will want for these paths. */
  readNotesAt(paths: string[]): void {
    const unread = paths.flatMap((path) => [...this.#commitsAt(path)].filter((commit) => !this.#notes.has(commit)));
    for (const [commit, note] of this.repository.notebook.read(unread)) this.addNote(commit, note);
  }

  /** Makes a commit's note count for the commits after it. */
  addNote(commit: string, note: Note): void {
    const origin = { commit, lines: countLines(note.ranges) };
    const sources = new Map<string, Source[]>();
    for (const range of note.ranges) {
      const { path, keys, author, evidence, at } = range;
      const written = keys.map((_, index) => index >= MARGIN && index < MARGIN + lengthOf(range));
      const passage = { keys, written, words: writtenWords(keys, written) };
      sources.getOrInsertComputed(path, () => []).push({ passage, author, evidence, at, note: origin });
      this.#commitsAt(path).add(commit);
    }
    this.#notes.set(commit, { authoredAt: note.authoredAt, at: timeOf(note), sources });
  }

  /** Whether anything at all is known of a path. */
  knows(path: string): boolean {
    return this.#commitsAt(path).size > 0 || this.#edits.at(path).length > 0;
  }

  /** What is known of a file that has had these paths. */
  find(commit: CommitHeader, paths: string[], oldText: () => string): Findings {
    const [start, end] = [startOf(commit), this.#endOf(commit)];
    const isInTime = (edit: CreditableEdit) =>
      edit.commit_id === commit.id ||
      // Whatever was committed is in a later rewrite of the whole file, so such an edit gets no allowance.
      (edit.at >= start && edit.at <= (edit.before === null ? Math.min(end, commit.committedAt + 999) : end));
    const timely = paths.flatMap((path) => this.#edits.at(path).filter(isInTime));
    if (paths.length > 1) timely.sort((a, b) => a.at - b.at);
    const edits = new Map<Source, CreditableEdit>();
    const sources = this.#edits.sourcesOf(timely, oldText).map(([edit, source]) => {
      edits.set(source, edit);
      return source;
    });

    const spentAt = new Map<number, number>();
    this.readNotesAt(paths);
    for (const path of paths) {
      for (const other of this.#commitsAt(path)) {
        const note = this.#notes.get(other);
        if (!note || other === commit.id || note.at < start) continue;
        const isAncestor = this.#ancestorsFor(commit).has(other);
        for (const source of note.sources.get(path) ?? []) {
          if (isAncestor) spend(spentAt, source, Math.max(source.at, note.authoredAt + 999));
          else if (source.at <= end) sources.push(source);
        }
      }
    }
    return { sources, spentAt, edits };
  }

  /** The paths that are known of but are not in the work tree. Looking for them costs a pass over the store's index. */
  get strays(): Strays {
    const { repository } = this;
    this.#strays ??= new Strays(
      [...editedPaths(repository, this.#since, this.#until), ...repository.notebook.pathsSince(this.#since)].filter(
        (path) => !existsSync(join(repository.checkout.root, path)),
      ),
      (paths) => {
        this.readNotesAt(paths);
        return paths.map((path) => this.#passagesAt(path));
      },
    );
    return this.#strays;
  }

  #passagesAt(path: string): Passage[] {
    const edited = this.#edits.sourcesOf(this.#edits.at(path), () => "").map(([, source]) => source);
    const noted = [...this.#commitsAt(path)].flatMap((commit) => this.#notes.get(commit)?.sources.get(path) ?? []);
    return [...edited, ...noted].map((source) => source.passage);
  }

  #endOf(commit: CommitHeader): number {
    return Math.max(commit.authoredAt, commit.committedAt) + this.reach.lateness;
  }

  #commitsAt(path: string): Set<string> {
    return this.#noted.getOrInsertComputed(path, () => new Set(this.repository.notebook.commitsAt(path, this.#since)));
  }

  #ancestorsFor(commit: CommitHeader): Set<string> {
    if (this.#ancestors?.of !== commit)
      this.#ancestors = { of: commit, all: this.#ancestorsOf(commit, startOf(commit)) };
    return this.#ancestors.all;
  }
}

const startOf = (commit: CommitHeader): number => Math.min(commit.authoredAt, commit.committedAt) - MEMORY;

function spend(spentAt: Map<number, number>, { passage }: Source, at: number): void {
  const { keys, written, words } = passage;
  for (const index of words.length > 0 ? words : keys.keys().filter((each) => written[each])) {
    const key = keys[index] ?? 0;
    if (at > (spentAt.get(key) ?? 0)) spentAt.set(key, at);
  }
}
