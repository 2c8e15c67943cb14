/** The store's edits to a repository, in any of its checkouts, as sources for the matcher. */
import { MARKER } from "../redact/redact.ts";
import type { EditRow, SessionRow } from "../store/rows.ts";
import { excerpt } from "../text/inert.ts";
import type { CommitHeader } from "./commits.ts";
import { keyOf, splitLines } from "./match/lines.ts";
import { isAfter } from "./match/match.ts";
import { type CreditableEdit, passageOf, type Source } from "./match/source.ts";
import { type Author, EXCERPT_CHARACTERS } from "./notes/note.ts";
import { IN_REPOSITORY, type Repository } from "./repository.ts";

/** How many of a file's latest edits are searched for the line that a fragment is part of, and how many places it is taken from. */
const RECENT_TEXTS = 24;
const MAX_OCCURRENCES = 200;

const CREDITABLE_EDITS = `SELECT * FROM edits WHERE ${IN_REPOSITORY} AND path = ?2 AND at >= ?3
  AND evidence != 'timing' AND after != ''`;

export const byTime = (a: { at: number }, b: { at: number }): number => a.at - b.at;

/** The paths that were edited in a stretch of time. */
export const editedPaths = ({ store, checkout }: Repository, since: number, until: number): string[] =>
  store.column(
    `SELECT DISTINCT path FROM edits WHERE ${IN_REPOSITORY} AND at BETWEEN ?2 AND ?3`,
    checkout.commonDir,
    since,
    until,
  );

/** Reads each path's edits once, and works out what each wrote once, however many commits ask. */
export class Edits {
  readonly #byPath = new Map<string, CreditableEdit[]>();
  readonly #sources = new Map<CreditableEdit, Map<string, Source>>();
  readonly #secrets = new Map<string, number[]>();
  readonly #authors = new Map<string, Author>();

  constructor(
    private readonly repository: Repository,
    private readonly since: number,
    /** Marks every author as imported, not only those of imported sessions. */
    private readonly importing: boolean,
  ) {}

  /** Oldest first. */
  at(path: string): CreditableEdit[] {
    const { store, checkout } = this.repository;
    // SQLite would copy every text to sort them.
    return this.#byPath.getOrInsertComputed(path, () =>
      store.all<CreditableEdit>(CREDITABLE_EDITS, checkout.commonDir, path, this.since).sort(byTime),
    );
  }

  /** For a commit whose time only git knows: to the second, and by a clock that may not be a transcript's. */
  mayPrecede(edit: CreditableEdit, { id, authoredAt, committedAt }: CommitHeader): boolean {
    const date = Math.max(authoredAt, committedAt);
    if (edit.at < date) return true;
    // A hook shares git's clock. And whatever was committed is in a later rewrite of the whole file.
    if (isAfter(edit.at, date)) return !edit.open && edit.commit_id === null && edit.before !== null;
    const madeOn = "SELECT 1 FROM bases WHERE session_id = ? AND checkout_id = ? AND path = ? AND commit_id = ?";
    return (
      edit.commit_id === null && !this.repository.store.get(madeOn, edit.session_id, edit.checkout_id, edit.path, id)
    );
  }

  /** The keys of the lines that were redacted in a path's edits. */
  secretsAt(path: string): number[] {
    const keysOf = ({ after }: CreditableEdit) =>
      after.includes(MARKER)
        ? splitLines(after)
            .filter((line) => line.includes(MARKER))
            .map(keyOf)
        : [];
    return this.#secrets.getOrInsertComputed(path, () => this.at(path).flatMap(keysOf));
  }

  /** What each of one file's edits wrote. `oldText` is what is known of the file before them. */
  sourcesOf(edits: CreditableEdit[], oldText: () => string): Source[] {
    const sources: Source[] = [];
    const texts: string[] = [];
    for (const edit of edits) {
      const frames = isFragment(edit)
        ? framesOf(edit.before ?? "", [...this.#textsBefore(edit), oldText(), ...texts.slice(-RECENT_TEXTS)])
        : [];
      if (frames.length === 0) frames.push(["", ""]);
      for (const [head, tail] of frames) sources.push(this.sourceOf(edit, head, tail));
      texts.push(frames.map(([head, tail]) => framed(edit, head, tail)).join("\n"));
    }
    return sources;
  }

  /** `head` and `tail` complete the first and last lines of a fragment. */
  sourceOf(edit: CreditableEdit, head = "", tail = ""): Source {
    const known = this.#sources.getOrInsertComputed(edit, () => new Map());
    return known.getOrInsertComputed(head || tail ? `${head}\0${tail}` : "", () => {
      const { type, evidence, at } = edit;
      const blind = type === "write" && edit.before === null;
      const before = blind ? this.#textBefore(edit) : (edit.before ?? "");
      const passage = passageOf(head + before + tail, framed(edit, head, tail), evidence === "exact" && !blind);
      passage.whole = type === "write";
      return { passage, author: this.#author(edit), evidence, at, blind, edit };
    });
  }

  #textsBefore(edit: CreditableEdit): string[] {
    const all = this.at(edit.path);
    const index = all.indexOf(edit);
    return all.slice(Math.max(0, index - RECENT_TEXTS), index).map(({ after }) => after);
  }

  /** For a whole file whose old text was not reported: the session's own last version, or the one that it found. */
  #textBefore(edit: CreditableEdit): string {
    const { session_id, checkout_id, path } = edit;
    const all = this.at(path);
    const earlier = all.slice(0, all.indexOf(edit));
    const previous = earlier.findLast((each) => each.type === "write" && each.session_id === session_id);
    const base = "SELECT text FROM bases WHERE session_id = ? AND checkout_id = ? AND path = ?";
    return previous?.after ?? this.repository.store.column<string | null>(base, session_id, checkout_id, path)[0] ?? "";
  }

  #author({ session_id, prompt_id }: EditRow): Author {
    return this.#authors.getOrInsertComputed(`${session_id} ${prompt_id}`, () => {
      const { store, config } = this.repository;
      type Row = Pick<SessionRow, "key" | "assistant" | "origin" | "model"> & {
        at: number | null;
        text: string | null;
      };
      const { key, assistant, origin, model, at, text } = store.get<Row>(
        `SELECT key, assistant, origin, coalesce(prompts.model, sessions.model) AS model, at,
           iif((SELECT min(withheld) FROM carried WHERE prompt_id = ?2), NULL, text) AS text
         FROM sessions LEFT JOIN prompts ON prompts.id = ?2 WHERE sessions.id = ?1`,
        session_id,
        prompt_id,
      ) as Row;
      const shown = config.readable && config.settings.commitBlock && text ? excerpt(text, EXCERPT_CHARACTERS) : null;
      return { session: key, assistant, model, at, excerpt: shown, imported: this.importing || origin === "import" };
    });
  }
}

/** Hunks are whole lines. What an edit tool was given may begin or end in the middle of one. */
export const isFragment = ({ type, before, after }: CreditableEdit): boolean =>
  type === "replace" && Boolean(before) && !(before?.endsWith("\n") && after.endsWith("\n"));

/** A tool takes a fragment that occurs twice only when it is told to replace them all. */
const framed = ({ before, after }: CreditableEdit, head: string, tail: string): string =>
  head + after + (before ? tail.replaceAll(before, () => after) : tail);

/** What surrounds a fragment on its first and last lines, wherever it is in the latest text that has it. */
function framesOf(fragment: string, texts: string[]): [string, string][] {
  const text = texts.findLast((each) => each.includes(fragment)) ?? "";
  const frames: [string, string][] = [];
  for (let at = text.indexOf(fragment); at >= 0 && frames.length < MAX_OCCURRENCES; ) {
    const end = at + fragment.length;
    const lineEnd = text.indexOf("\n", end);
    const head = text.slice(at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1, at);
    const tail = text.slice(end, lineEnd < 0 ? undefined : lineEnd);
    frames.push([head, tail]);
    at = lineEnd < 0 ? -1 : text.indexOf(fragment, lineEnd);
  }
  return frames;
}
