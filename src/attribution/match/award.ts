/** Stage 7: gives each line that several passages claim to one of them. */

import { HOUR } from "../../text/format.ts";
import { hasWords, UNKNOWN } from "../../text/line-keys.ts";
import type { AuthoredPassage } from "./authored-passage.ts";
import type { Claim } from "./claim.ts";
import type { Circumstances } from "./coincidences.ts";
import { CONVINCING } from "./run.ts";
import type { Target } from "./target.ts";
import { isAfter } from "./times.ts";

/** How many different lines with words some claims explain. */
function coverage(claims: Claim[]): number {
  const seen = new Map<Target, Set<number>>();
  for (const { target, lines } of claims) {
    const set = seen.getOrInsertComputed(target, () => new Set());
    for (const { line } of lines) if (hasWords(target.keys[line] ?? UNKNOWN)) set.add(line);
  }
  return seen.values().reduce((sum, set) => sum + set.size, 0);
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
  source: AuthoredPassage;
  proof: number;
}

/** How much speaks for a bid against its rival. */
type Preference = (bid: Bid, rival: Bid, commit: Circumstances, standing: Map<string, number>) => number | boolean;

/** The first that tells two bids apart decides. */
const PREFERENCES: Record<string, Preference> = {
  exactEvidence: ({ source }) => source.evidence === "exact",
  convincingRun: ({ proof }) => proof >= CONVINCING,
  leadingSession: ({ source }, _rival, _commit, standing) => standing.get(source.author.session) ?? 0,
  // After a rebase, work that a later commit moved or put back is earlier than the committer's date too.
  beforeAuthorDate: ({ source, proof }, rival, { authoredAt }) =>
    !isAfter(source.at, authoredAt) || isAfter(rival.source.at, authoredAt) || proof > rival.proof,
  latest: ({ source }) => source.at,
};

/** For each target, the source of each line by its index. */
export function award(claims: Claim[], commit: Circumstances): Map<Target, (AuthoredPassage | undefined)[]> {
  const [standing, preferences] = [standings(claims, commit), Object.values(PREFERENCES)];
  const outbids = (bid: Bid, rival: Bid) => {
    const lead = (prefer: Preference) => +prefer(bid, rival, commit, standing) - +prefer(rival, bid, commit, standing);
    return preferences.reduce((decided, prefer) => decided || lead(prefer), 0) > 0;
  };

  const awarded = new Map<Target, (AuthoredPassage | undefined)[]>();
  for (const [target, own] of Map.groupBy(claims, (claim) => claim.target)) {
    const winners = new Array<AuthoredPassage | undefined>(target.keys.length);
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
