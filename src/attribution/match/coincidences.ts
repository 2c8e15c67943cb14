/** Stage 6: drops the claims of each session, and each note, that has no more in common with the commit than chance explains. */
import type { AuthoredPassage } from "./authored-passage.ts";
import type { Claim } from "./claim.ts";
import { CONVINCING, OVERWHELMING } from "./run.ts";
import { isAfter } from "./times.ts";

export interface Circumstances {
  authoredAt: number;
  committedAt: number;
  /** Whether a hook saw the source go into this commit, or into one that it was rewritten from. */
  isKnownPart(source: AuthoredPassage): boolean;
  /** Whether the source is an edit that was recent, still uncommitted in this checkout, or the committing session's. */
  wasAtHand(source: AuthoredPassage): boolean;
  /** Whether a descendant of the commit adds what is missing of a claim. */
  restCameLater(claim: Claim): boolean;
  /** Whether the session was running `git commit` at the time. */
  madeCommit(session: string): boolean;
}

/** Old work is taken to be in a commit if this much of it is, in edits that are mostly there or in one long run. */
const SUBSTANTIAL = 30;

export function dropCoincidences(claims: Claim[], addedLines: number, facts: Circumstances): Claim[] {
  const isKept = (claim: Claim) =>
    facts.isKnownPart(claim.source) || !(isLateIdiom(claim, facts) || isLaterWork(claim, facts));
  const isExpected = ({ source }: Claim) => facts.isKnownPart(source) || facts.wasAtHand(source);
  const groups = Map.groupBy(claims.filter(isKept), ({ source }) => source.note?.commit ?? source.author.session);
  return [...groups.values()]
    .filter((group) => group.some(isExpected) || holdsMostOfNote(group) || isSubstantial(group, addedLines))
    .flat();
}

/** After a rebase, all the work of later commits is earlier than this one's committer date, and may share an idiom with it. */
const isLateIdiom = ({ source, target, lines }: Claim, { authoredAt }: Circumstances): boolean =>
  isAfter(source.at, authoredAt) && lines.every(({ line, proof }) => proof < CONVINCING && !target.isDistinct(line));

/**
 * Work after the author's date is an amend's or, after a rebase, a later commit's. That may repeat this one's lines, as a
 * new test does its neighbour's set-up and a rewritten file does all. It also has lines that this commit lacks.
 */
function isLaterWork(claim: Claim, { authoredAt, committedAt, restCameLater }: Circumstances): boolean {
  const { at, edit, lacksOldText } = claim.source;
  if (!edit || claim.missing.length === 0) return false;
  if (lacksOldText) return at >= committedAt || (at >= authoredAt && restCameLater(claim));
  return isAfter(at, authoredAt) && restCameLater(claim);
}

/** Whether most of a note's lines are among its claims, as when its commit has been rewritten or squashed. */
export const holdsMostOfNote = (claims: Claim[]): boolean =>
  claims.reduce((sum, claim) => sum + claim.lines.length, 0) * 2 >= (claims[0]?.source.note?.lines ?? Infinity);

function isSubstantial(claims: Claim[], addedLines: number): boolean {
  let [sum, count] = [0, 0];
  for (const { source, target, missing, lines } of claims) {
    if (missing.length * 2 > source.passage.words.length && lines.every(({ proof }) => proof < OVERWHELMING)) continue;
    for (const { line } of lines) sum += target.proof(line);
    count += lines.length;
  }
  return sum >= SUBSTANTIAL || (count > 0 && count * 2 >= addedLines);
}
