/** Works out the ranges of one commit. Live capture, rewrites, uncommitted lines and import all come through here. */

import { redactorFor } from "../config/redactor.ts";
import type { CommitHeader } from "../git/installed/history.ts";
import { changesLater } from "../git/installed/history.ts";
import type { DiffLines, FilePatch } from "../git/installed/patches.ts";
import type { Redact } from "../redact/redact.ts";
import { fingerprinter, withoutTags, withTags } from "../store/fingerprints.ts";
import { DAY, MINUTE } from "../text/format.ts";
import { keyOf } from "../text/line-keys.ts";
import type { Evidence } from "./evidence.ts";
import { type Claim, claimsOn } from "./match/claim.ts";
import { award, type Circumstances, credible, holdsMostOfNote } from "./match/match.ts";
import type { Source } from "./match/source.ts";
import { Target } from "./match/target.ts";
import { type Author, authorId, MARGIN, type Range } from "./notes/note.ts";
import type { Repository } from "./repository.ts";

export interface Attribution {
  ranges: Range[];
  /** Other commits, most of whose credited lines are in this one. */
  supersedes: string[];
}

export interface Hints {
  /** The commits that git said this one was rewritten from. */
  predecessors?: string[];
  /** A hook saw the commit being made here, so the checkout's uncommitted edits were at hand. */
  checkoutId?: number;
  /** Whether to look under other paths for a file that nothing explains. */
  followMoves: boolean;
}

export async function attribute(
  repository: Repository,
  evidence: Evidence,
  commit: CommitHeader,
  files: FilePatch[],
  { predecessors = [], checkoutId, followMoves }: Hints,
): Promise<Attribution> {
  const originals = new Map<Target, DiffLines>();
  const inCommit = new Set(files.flatMap(ownPaths));
  const elsewhere = (paths: string[]) => paths.filter((path) => !inCommit.has(path));
  let redact: Redact | undefined;

  async function match(patch: FilePatch, paths: string[]): Promise<[Target, Claim[]]> {
    const file = patch.change();
    let seen = file;
    const secrets = paths.flatMap((path) => evidence.edits.secretsAt(path));
    if (secrets.length > 0) {
      // Edits were redacted on their way into the store, so the file must be too. Notes' keys were not.
      redact ??= withTags(redactorFor(repository.config), fingerprinter(repository.context));
      const redacted = redact(file.texts.join("\n")).split("\n");
      const known = new Set(secrets);
      // Edits from a store of format 2 have no tags.
      const asStored = (text: string) => [text, withoutTags(text)].find((form) => known.has(keyOf(form)));
      const texts = file.texts.map(
        (text, index) => (redacted[index] !== text && asStored(redacted[index] ?? "")) || text,
      );
      const keys = file.keys.map((key, index) =>
        texts[index] === file.texts[index] ? key : keyOf(texts[index] ?? ""),
      );
      seen = { ...file, texts, keys };
    }
    const target = new Target(seen);
    originals.set(target, file);
    const old = { hunks: file.oldText, whole: patch.readOld };
    const candidates = await evidence.find(commit, paths, target.addedKeys(), old);
    return [target, claimsOn(target, candidates, commit.authoredAt)];
  }

  evidence.readNotesAt([...inCommit]);
  const strays = followMoves && evidence.strays.size > 0 ? evidence.strays : undefined;
  const claims: Claim[] = [];
  for (const file of files) {
    const paths = [...ownPaths(file), ...elsewhere(strays?.aliasesOf(file.path) ?? [])];
    if (!strays && !paths.some((path) => evidence.knows(path))) continue;
    const [target, own] = await match(file, paths);
    const all = [...new Set([...paths, ...elsewhere(strays?.originsOf(target, own) ?? [])])];
    for (const claim of all.length > paths.length ? (await match(file, all))[1] : own) claims.push(claim);
  }

  const committers = new Map<string, boolean>();
  const circumstances: Circumstances = {
    ...commit,
    isKnownPart: ({ note, edit }) => (note ? predecessors.includes(note.commit) : edit?.commit_id === commit.id),
    wasAtHand: ({ edit, at, author }) =>
      edit !== undefined &&
      (at >= commit.authoredAt - DAY ||
        Boolean(edit.open && edit.checkout_id === checkoutId) ||
        circumstances.madeCommit(author.session)),
    restCameLater: (claim) => restCameLater(repository, claim, commit),
    madeCommit: (session) => committers.getOrInsertComputed(session, () => madeCommit(repository, session, commit)),
  };
  const believed = credible(claims, addedLinesOf(files), circumstances);
  const byNote = Map.groupBy(believed, ({ source }) => source.note?.commit);

  // What an earlier note withheld, or marked as imported, stays so when its lines move on.
  const authors = new Map<string, Author>();
  for (const { author, note } of believed.map((claim) => claim.source)) {
    const known = authors.get(authorId(author)) ?? author;
    const excerpt = known.excerpt === null ? null : author.excerpt;
    authors.set(authorId(author), { ...(note ? author : known), excerpt });
  }
  const ranges = [...award(believed, circumstances)].flatMap(([target, winners]) =>
    rangesOf(originals.get(target) ?? target.change, winners, authors),
  );
  return { ranges, supersedes: [...byNote].flatMap(([other, own]) => (other && holdsMostOfNote(own) ? [other] : [])) };
}

export const addedLinesOf = (files: FilePatch[]): number => files.reduce((sum, file) => sum + file.addedLines, 0);

const ownPaths = ({ path, from }: FilePatch): string[] => (from ? [path, from] : [path]);

function madeCommit({ store }: Repository, session: string, { authoredAt }: CommitHeader): boolean {
  const find = `SELECT 1 FROM calls WHERE session_id = (SELECT id FROM sessions WHERE key = ?)
    AND at BETWEEN ? AND ? AND commits`;
  return store.get(find, session, authoredAt - 2 * MINUTE, authoredAt + 2 * MINUTE) !== undefined;
}

/** Goes by the longest of the lines, which is the least likely to be there by chance. */
function restCameLater({ git }: Repository, { source, target, missing }: Claim, { id }: CommitHeader): boolean {
  const texts = missing.map((index) => source.passage.texts?.[index]?.trim() ?? "");
  const longest = texts.reduce((best, text) => (text.length > best.length ? text : best));
  return changesLater(git, id, target.change.path, longest);
}

type Writer = Pick<Source, "author" | "evidence" | "at">;

/** `winners` has the writer of each line by its index. */
export function rangesOf(
  { path, keys: all, numbers }: DiffLines,
  winners: (Writer | undefined)[],
  authors = new Map<string, Author>(),
): Range[] {
  const authorOf = ({ author }: Writer) => authors.getOrInsert(authorId(author), author);
  const ranges: Range[] = [];
  for (let first = 0; first < winners.length; first++) {
    const source = winners[first];
    if (!source) continue;
    const author = authorOf(source);
    let { at, evidence } = source;
    let last = first;
    for (let next = winners[last + 1]; next; next = winners[++last + 1]) {
      if (next.evidence !== evidence || (next.author !== source.author && authorOf(next) !== author)) break;
      at = Math.max(at, next.at);
    }
    const keys = new Uint32Array(last - first + 1 + 2 * MARGIN);
    keys.set(all.slice(Math.max(0, first - MARGIN), last + 1 + MARGIN), Math.max(0, MARGIN - first));
    ranges.push({ path, start: numbers[first] ?? 0, end: numbers[last] ?? 0, author, evidence, at, keys });
    first = last;
  }
  return ranges;
}
