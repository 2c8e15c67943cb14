/** Works out the ranges of one commit. Live capture, rewrites, uncommitted lines and import all come through here. */
import { redactorFor } from "../config/redactor.ts";
import { MARKER, type Redact } from "../redact/redact.ts";
import { DAY, MINUTE } from "../text/format.ts";
import type { CommitHeader } from "./commits.ts";
import type { Evidence } from "./evidence.ts";
import { keyOf, UNKNOWN } from "./match/lines.ts";
import { award, type Circumstances, type Claim, claimsOn, credible, holdsMostOfNote } from "./match/match.ts";
import type { Source } from "./match/source.ts";
import { type FileChange, type Target, toTarget } from "./match/target.ts";
import { type Author, authorId, MARGIN, type Range } from "./notes/note.ts";
import type { FilePatch } from "./patches.ts";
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

export function attribute(
  repository: Repository,
  evidence: Evidence,
  commit: CommitHeader,
  files: FilePatch[],
  { predecessors = [], checkoutId, followMoves }: Hints,
): Attribution {
  const originals = new Map<Target, FileChange>();
  const inCommit = new Set(files.flatMap(ownPaths));
  const elsewhere = (paths: string[]) => paths.filter((path) => !inCommit.has(path));
  let redact: Redact | undefined;

  function match(file: FileChange, paths: string[]): [Target, Claim[]] {
    let target = toTarget(file);
    const secrets = paths.flatMap((path) => evidence.edits.secretsAt(path));
    if (secrets.length > 0) {
      // Edits were redacted on their way into the store, so the file must be too. Notes' keys were not.
      redact ??= redactorFor(repository.config);
      const redacted = redact(file.texts.join("\n")).split("\n");
      const known = new Set(secrets);
      const texts = redacted.map((text, index) =>
        text.includes(MARKER) && known.has(keyOf(text)) ? text : (file.texts[index] ?? ""),
      );
      target = toTarget({ ...file, texts });
      originals.set(target, file);
    }
    return [target, claimsOn(target, evidence.find(commit, paths, [...target.addedAt.keys()], file.oldText))];
  }

  evidence.readNotesAt([...inCommit]);
  const strays = followMoves && evidence.strays.size > 0 ? evidence.strays : undefined;
  const claims = files.flatMap((file) => {
    const paths = [...ownPaths(file), ...elsewhere(strays?.aliasesOf(file.path) ?? [])];
    if (!strays && !paths.some((path) => evidence.knows(path))) return [];
    const change = file.change();
    const [target, own] = match(change, paths);
    const all = [...new Set([...paths, ...elsewhere(strays?.originsOf(target, own) ?? [])])];
    return all.length > paths.length ? match(change, all)[1] : own;
  });

  const circumstances: Circumstances = {
    ...commit,
    isKnownPart: ({ note, edit }) => (note ? predecessors.includes(note.commit) : edit?.commit_id === commit.id),
    wasAtHand: ({ edit, at }) =>
      Boolean(edit && (at >= commit.authoredAt - DAY || (edit.open && edit.checkout_id === checkoutId))),
    madeCommit: (session) => madeCommit(repository, session, commit),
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
    rangesOf(target, originals.get(target) ?? target, winners, authors),
  );
  return { ranges, supersedes: [...byNote].flatMap(([other, own]) => (other && holdsMostOfNote(own) ? [other] : [])) };
}

export const addedLinesOf = (files: FilePatch[]): number => files.reduce((sum, file) => sum + file.addedLines, 0);

const ownPaths = ({ path, from }: FilePatch): string[] => (from ? [path, from] : [path]);

function madeCommit({ store }: Repository, session: string, { authoredAt }: CommitHeader): boolean {
  const find = `SELECT 1 FROM calls WHERE session_id = (SELECT id FROM sessions WHERE key = ?)
    AND at BETWEEN ? AND ? AND kind = 'shell' AND target LIKE '%git%commit%'`;
  return store.get(find, session, authoredAt - 2 * MINUTE, authoredAt + 2 * MINUTE) !== undefined;
}

function rangesOf(
  target: Target,
  original: FileChange,
  winners: (Source | undefined)[],
  authors: Map<string, Author>,
): Range[] {
  const { path, texts, numbers } = target;
  const keyAt = (index: number) =>
    texts[index] === original.texts[index] ? (target.keys[index] ?? UNKNOWN) : keyOf(original.texts[index] ?? "");
  const authorOf = ({ author }: Source) => authors.getOrInsert(authorId(author), author);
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
    const keys = new Uint32Array(last - first + 1 + 2 * MARGIN).map((_, index) => keyAt(first - MARGIN + index));
    ranges.push({ path, start: numbers[first] ?? 0, end: numbers[last] ?? 0, author, evidence, at, keys });
    first = last;
  }
  return ranges;
}
