/** Decides who wrote each added line of a commit, given every source that might explain it. */
import { DAY, HOUR } from "../../text/format.ts";
import { hasWords, UNKNOWN } from "./lines.ts";
import { CONVINCING, type Placed, place } from "./place.ts";
import { rewrapper } from "./rewrap.ts";
import type { Source } from "./source.ts";
import { addedWords, type Target } from "./target.ts";

/** What is known of one path when a commit is made. */
export interface Candidates {
  sources: Source[];
  /** By key, the last time that the commit's ancestors took an assistant's line like it. */
  spentAt: Map<number, number>;
}

/** The lines of a target that one source explains. */
export interface Claim {
  source: Source;
  target: Target;
  lines: Placed[];
  /** The share of the source's lines that are there. */
  survival: number;
}

export interface Circumstances {
  authoredAt: number;
  committedAt: number;
  /** Whether a hook saw the source go into this commit, or into one that it was rewritten from. */
  isKnownPart(source: Source): boolean;
  /** Whether the source is an edit that was recent, or still uncommitted in this checkout. */
  wasAtHand(source: Source): boolean;
  /** Whether the session was running `git commit` at the time. */
  madeCommit(session: string): boolean;
}

/** Old work is believed to be in a commit if this much of it is, in edits that are mostly there or in one long run. */
const SUBSTANTIAL = 30;
const LONG_RUN = 150;

export function claimsOn(target: Target, { sources, spentAt }: Candidates): Claim[] {
  const spent = (source: Source) => (key: number) => source.at <= (spentAt.get(key) ?? -Infinity);
  const taken = new Set<number>();
  const placements = sources.map((source) => {
    const placement = place(source.passage, target, spent(source), taken);
    for (const { line } of placement?.lines ?? []) taken.add(line);
    return placement;
  });

  const isAllExplained = addedWords(target).every((line) => taken.has(line));
  let rewrap: ReturnType<typeof rewrapper> | undefined;
  const newest = sources.reduce((latest, source) => Math.max(latest, source.at), 0);
  const claims: Claim[] = [];
  for (const [position, source] of [...sources.entries()].reverse()) {
    const { lines, found } = placements[position] ?? { lines: [], found: new Set<number>() };
    const { passage } = source;
    const isRecent = lines.length > 0 || source.at > newest - DAY;
    if (!isAllExplained && isRecent && passage.texts && passage.words.some((index) => !found.has(index))) {
      rewrap ??= rewrapper(target, taken);
      for (const placed of rewrap(passage, found, spent(source))) lines.push(placed);
    }
    if (lines.length === 0) continue;
    const survival = passage.words.filter((index) => found.has(index)).length / passage.words.length;
    claims.push({ source, target, lines, survival: passage.words.length > 0 ? survival : 1 });
  }
  return claims;
}

const hasWordsAt = (target: Target, line: number): boolean => hasWords(target.keys[line] ?? UNKNOWN);

/** How many different lines with words some claims explain. */
function coverage(claims: Claim[]): number {
  const seen = new Map<Target, Set<number>>();
  for (const { target, lines } of claims) {
    const set = seen.getOrInsertComputed(target, () => new Set());
    for (const { line } of lines) if (hasWordsAt(target, line)) set.add(line);
  }
  return seen.values().reduce((sum, set) => sum + set.size, 0);
}

/** Whether most of a note's lines are among its claims, as when its commit has been rewritten or squashed. */
export const holdsMostOfNote = (claims: Claim[]): boolean =>
  claims.reduce((sum, claim) => sum + claim.lines.length, 0) * 2 >= (claims[0]?.source.note?.lines ?? Infinity);

/** Drops the claims of each session, and each note, that has no more in common with the commit than chance explains. */
export function credible(claims: Claim[], addedLines: number, circumstances: Circumstances): Claim[] {
  // After a rebase, all the work of later commits is earlier than this one's committer date, and may share an idiom with it.
  const isChance = ({ source, survival, lines }: Claim) =>
    source.at > circumstances.authoredAt + 999 &&
    survival < 1 &&
    lines.every(({ proof }) => proof < CONVINCING) &&
    !circumstances.isKnownPart(source);
  const groups = Map.groupBy(
    claims.filter((claim) => !isChance(claim)),
    ({ source }) => source.note?.commit ?? source.author.session,
  );
  return [...groups.values()].flatMap((group) => {
    if (
      group.some(({ source }) => circumstances.isKnownPart(source) || circumstances.wasAtHand(source)) ||
      holdsMostOfNote(group)
    )
      return group;
    const solid = group.filter(
      ({ survival, lines }) => survival >= 0.5 || lines.some(({ proof }) => proof >= LONG_RUN),
    );
    let [proof, count] = [0, 0];
    for (const { target, lines } of solid) {
      for (const { line } of lines) proof += target.proof(line);
      count += lines.length;
    }
    return proof >= SUBSTANTIAL || (count > 0 && count * 2 >= addedLines) ? group : [];
  });
}

/** Of sessions that wrote the same lines, the one behind a commit explains more of it, and did so just before it. */
function standings(claims: Claim[], { authoredAt, madeCommit }: Circumstances): Map<string, number> {
  const sessions = Map.groupBy(claims, ({ source }) => source.author.session);
  if (sessions.size < 2) return new Map();
  const freshness = ({ source: { at } }: Claim) =>
    // A rebase keeps the author's date, so later work got in only if the commit was amended.
    (at > authoredAt + 1000 ? 0.4 : 1) / (1 + Math.log10(1 + Math.abs(authoredAt - at) / HOUR));
  return new Map(
    sessions.entries().map(([session, own]) => {
      const fresh = own.reduce((most, claim) => Math.max(most, freshness(claim)), 0);
      return [session, coverage(own) * fresh * (madeCommit(session) ? 2 : 1)];
    }),
  );
}

/** Gives each claimed line to one source. The result has, for each target, the source of each line by its index. */
export function award(claims: Claim[], circumstances: Circumstances): Map<Target, (Source | undefined)[]> {
  const standing = standings(claims, circumstances);
  const rank = (source: Source, proof: number): number[] => [
    Number(source.evidence === "exact"),
    Number(!source.blind),
    Number(proof >= CONVINCING),
    standing.get(source.author.session) ?? 0,
    Number(source.at <= circumstances.committedAt + 1000),
    // A note has one time for a whole range, so an edit is the better witness.
    Number(!source.note),
    source.at,
  ];
  const outranks = (ours: number[], theirs: number[]) => {
    const index = ours.findIndex((value, index) => value !== theirs[index]);
    return (ours[index] ?? 0) > (theirs[index] ?? 0);
  };

  const awarded = new Map<Target, (Source | undefined)[]>();
  for (const [target, own] of Map.groupBy(claims, (claim) => claim.target)) {
    const winners = new Array<Source | undefined>(target.keys.length);
    const proofs = new Float32Array(target.keys.length);
    for (const { source, lines } of own) {
      for (const { line, proof } of lines) {
        const rival = winners[line];
        if (rival && !outranks(rank(source, proof), rank(rival, proofs[line] ?? 0))) continue;
        winners[line] = source;
        proofs[line] = proof;
      }
    }
    awarded.set(target, winners);
  }
  return awarded;
}
