/** Decides who wrote each added line of a commit, given every source that might explain it. */
import { HOUR } from "../../text/format.ts";
import { hasWords, UNKNOWN } from "../../text/line-keys.ts";
import { isAfter } from "../limits.ts";
import type { Claim } from "./claim.ts";
import { CONVINCING, DISTINCT, OVERWHELMING } from "./run.ts";
import type { Source } from "./source.ts";
import type { Target } from "./target.ts";

export interface Circumstances {
  authoredAt: number;
  committedAt: number;
  /** Whether a hook saw the source go into this commit, or into one that it was rewritten from. */
  isKnownPart(source: Source): boolean;
  /** Whether the source is an edit that was recent, still uncommitted in this checkout, or the committing session's. */
  wasAtHand(source: Source): boolean;
  /** Whether a descendant of the commit adds what is missing of a claim. */
  restCameLater(claim: Claim): boolean;
  /** Whether the session was running `git commit` at the time. */
  madeCommit(session: string): boolean;
}

/** Old work is believed to be in a commit if this much of it is, in edits that are mostly there or in one long run. */
const SUBSTANTIAL = 30;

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
  const isChance = ({ source, target, lines }: Claim) =>
    isAfter(source.at, circumstances.authoredAt) &&
    lines.every(({ line, proof }) => proof < CONVINCING && target.proof(line) < DISTINCT);
  // A later rewrite of the whole file repeats the commit's lines. What gives it away is the rest of it.
  const isSequel = (claim: Claim) =>
    claim.source.blind &&
    claim.missing.length > 0 &&
    (claim.source.at >= circumstances.committedAt ||
      (claim.source.at >= circumstances.authoredAt && circumstances.restCameLater(claim)));
  const groups = Map.groupBy(
    claims.filter((claim) => circumstances.isKnownPart(claim.source) || !(isChance(claim) || isSequel(claim))),
    ({ source }) => source.note?.commit ?? source.author.session,
  );
  return [...groups.values()].flatMap((group) => {
    if (
      group.some(({ source }) => circumstances.isKnownPart(source) || circumstances.wasAtHand(source)) ||
      holdsMostOfNote(group)
    )
      return group;
    const solid = group.filter(
      ({ source, missing, lines }) =>
        missing.length * 2 <= source.passage.words.length || lines.some(({ proof }) => proof >= OVERWHELMING),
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
    (isAfter(at, authoredAt) ? 0.4 : 1) / (1 + Math.log10(1 + Math.abs(authoredAt - at) / HOUR));
  return new Map(
    sessions.entries().map(([session, own]) => {
      const fresh = own.reduce((most, claim) => Math.max(most, freshness(claim)), 0);
      return [session, coverage(own) * fresh * (madeCommit(session) ? 2 : 1)];
    }),
  );
}

interface Bid {
  source: Source;
  proof: number;
}

/** Gives each claimed line to one source. The result has, for each target, the source of each line by its index. */
export function award(claims: Claim[], circumstances: Circumstances): Map<Target, (Source | undefined)[]> {
  const standing = standings(claims, circumstances);
  const { authoredAt, committedAt } = circumstances;
  /** What speaks for one bid against another, weightiest first. */
  const merits = ({ source, proof }: Bid, rival: Bid): number[] => [
    Number(source.evidence === "exact"),
    // It may only have repeated what was written before it.
    Number(!source.blind || source.at < rival.source.at),
    Number(proof >= CONVINCING),
    standing.get(source.author.session) ?? 0,
    Number(!isAfter(source.at, committedAt)),
    // A note has one time for a whole range, so an edit is the better witness.
    Number(!source.note),
    // After a rebase, work that a later commit moved or put back is earlier than the committer's date too.
    Number(!isAfter(source.at, authoredAt) || isAfter(rival.source.at, authoredAt) || proof > rival.proof),
    source.at,
  ];
  const outbids = (bid: Bid, rival: Bid) => {
    const [ours, theirs] = [merits(bid, rival), merits(rival, bid)];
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
        if (rival && !outbids({ source, proof }, { source: rival, proof: proofs[line] ?? 0 })) continue;
        winners[line] = source;
        proofs[line] = proof;
      }
    }
    awarded.set(target, winners);
  }
  return awarded;
}
