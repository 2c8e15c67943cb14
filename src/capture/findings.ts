/** Turns the changes that a scan has sighted into edits of the sessions that made them. */
import type { Edit } from "../model/call.ts";
import { withoutTags } from "../store/fingerprints.ts";
import { addEdit, type PreparedEdit, prepareEdit } from "../store/record.ts";
import type { EditRow } from "../store/rows.ts";
import { sessionById } from "../store/sessions.ts";
import { applyEdit } from "../text/hunks.ts";
import { changedLines, similarity } from "../text/lines.ts";
import { type Activity, isStillRunning } from "./activity.ts";
import { explain, type FileChange, knowsOldText, type Part, type PathWriter, type Text, writersOf } from "./explain.ts";
import { announce } from "./job-kinds.ts";
import { substitutionsIn } from "./own-lines.ts";
import * as snapshots from "./snapshots.ts";

/** Past this many pairs of a deleted and a new file, only an identical one is taken for a move. */
const MAX_MOVE_COMPARISONS = 400;

/** So many of a file's latest edits are searched for lines that it no longer has. */
const MAX_EARLIER_EDITS = 100;

interface Finding extends snapshots.Sighting, FileChange {
  writers: PathWriter[];
  /** What edit tools did to the file since the last scan. */
  claims: EditRow[];
  /** A turn is still running, and its next event may say more. */
  undecided: boolean;
  /** The path and text that it had before a move. */
  from?: string;
  movedText?: Text;
  movedAway?: boolean;
}

/** Only a file that a session may have touched gets its `before` and `after`, which are redacted. */
export async function findingsOf(
  survey: snapshots.Survey,
  activity: Activity,
  sightings: snapshots.Sighting[],
  now: number,
): Promise<Finding[]> {
  const findings = sightings.map((sighting): Finding => {
    const claims = activity.spans.length ? claimsOn(survey, sighting) : [];
    const writers = writersOf(activity.writers, survey.checkout, sighting);
    const undecided = isStillRunning(activity, sighting.at, now);
    return {
      ...sighting,
      claims,
      writers,
      undecided,
      editedAt: claims.at(-1)?.at,
      before: undefined,
      after: undefined,
    };
  });
  const touched = findings.filter(({ writers, claims }) => writers.length || claims.length);
  const earlier = await snapshots.earlierTexts(survey, touched, (finding) => formerLines(survey, finding));
  for (const [index, finding] of touched.entries()) {
    [finding.before, finding.after] = [earlier[index], finding.text].map((text) => text && survey.redact(text));
  }
  const oldTexts = new Map(touched.map(({ path, before }) => [path, before]));
  for (const finding of touched) finding.oldTexts = oldTexts;
  pairMoves(touched.filter(({ claims, undecided }) => claims.length === 0 && !undecided));
  return findings;
}

const claimsOn = ({ store, checkoutId }: snapshots.Survey, { path, since, text }: snapshots.Sighting): EditRow[] =>
  store.all(
    `SELECT * FROM edits WHERE evidence = 'exact' AND (open OR commit_id IS NOT NULL) AND id IN (
       SELECT id FROM edits WHERE checkout_id = ?1 AND path = ?2 AND at >= ?3
       UNION ALL SELECT id FROM edits WHERE ?4 AND checkout_id = ?1 AND open AND from_path = ?2 AND at >= ?3)
     ORDER BY at`,
    ...[checkoutId, path, since, text === null],
  );

/** Texts that may have lines which a file has lost: its recorded edits, and itself with each substitution taken back. */
function formerLines({ store, checkoutId }: snapshots.Survey, { path, text, writers }: Finding): string[] {
  const edits = store.all<EditRow>(
    `SELECT before, after FROM edits WHERE checkout_id = ? AND path = ? ORDER BY at DESC LIMIT ${MAX_EARLIER_EDITS}`,
    ...[checkoutId, path],
  );
  const swaps = writers.flatMap(({ write }) => (write?.computed ? substitutionsIn(write.text) : [])).slice(0, 20);
  const unswapped = swaps.flatMap(([from, to]) => (to && text?.replaceAll(to, () => from)) || []);
  return [...edits.flatMap(({ before, after }) => [before ?? "", after ?? ""]), ...unswapped];
}

function pairMoves(findings: Finding[]): void {
  const gone = findings.filter(({ before, after }) => before && after === null);
  const added = findings.filter(({ before, after }) => before === null && after);
  const byText = new Map(gone.map((finding) => [finding.before, finding]));
  const compare = gone.length * added.length <= MAX_MOVE_COMPARISONS ? gone : [];
  for (const finding of added) {
    const source =
      byText.get(finding.after) ??
      compare.find(({ before, movedAway }) => !movedAway && similarity(before ?? "", finding.after ?? "") >= 0.5);
    if (!source || source.movedAway) continue;
    source.movedAway = true;
    finding.from = source.path;
    finding.movedText = source.before;
  }
}

/** The edits that make one part of a change, but for those that an edit tool accounts for. */
function unclaimedEdits({ path, claims, dirty, previous }: Finding, { before, after }: Pick<Part, "before" | "after">) {
  const prepared = (edit: Edit) => prepareEdit((text) => text, edit);
  if (after === null) return claims.length || before === null ? [] : prepared({ type: "delete", path });
  if (before === undefined || after === undefined) return claims.length ? [] : prepared({ type: "replace", path });
  // A file that has become dirty with the same text has a new mode, or new line ends.
  if (before === after) return dirty && !previous?.stamp && !claims.length ? prepared({ type: "replace", path }) : [];
  const edits = prepared({ type: "write", path, before: before ?? "", after });
  if (claims.length === 0) return edits;
  if (claims.some((claim) => claim.type === "move")) return [];
  const linesOf = (side: "before" | "after") =>
    new Set(claims.flatMap((claim) => claim[side]?.split("\n").map((line) => line.trim()) ?? []));
  const [wrote, replaced] = [linesOf("after"), linesOf("before")];
  return edits.filter((edit) => {
    const { added, removed } = changedLines(edit.before ?? "", edit.after ?? "", (line) => line.trim());
    return (
      added.some((line) => !wrote.has(line)) || (added.length === 0 && removed.some((line) => !replaced.has(line)))
    );
  });
}

/** Each turn's edits of a file. */
function editsOf({ checkout }: snapshots.Survey, finding: Finding): (Part & { edits: PreparedEdit[] })[] {
  const { path, from, movedText, claims, writers } = finding;
  if (finding.movedAway) return [];
  if (!from) {
    // A command may have gone on from an edit tool's text.
    const before =
      finding.before === undefined || !claims.length ? finding.before : claims.reduce(applyEdit, finding.before ?? "");
    return explain(checkout, { ...finding, before }, writers).map((part) => ({
      ...part,
      edits: unclaimedEdits(finding, part),
    }));
  }
  const moves = explain(checkout, finding, writers).slice(-1);
  const move = prepareEdit((text) => text, { type: "move", path, from });
  const changes = movedText === finding.after ? [] : explain(checkout, { ...finding, before: movedText }, writers);
  return [
    ...moves.map((part) => ({ ...part, evidence: "indirect" as const, edits: move })),
    ...changes.map((part) => ({ ...part, edits: unclaimedEdits(finding, part) })),
  ];
}

/** Works out what to store for one file, and returns the part that must run in a transaction. */
export function prepareFinding(survey: snapshots.Survey, activity: Activity, finding: Finding): () => void {
  const { store, checkoutId } = survey;
  const { claims, previous } = finding;
  const isExplained = claims.length > 0 && unclaimedEdits(finding, finding).length === 0;
  const hold = finding.undecided && !isExplained;
  const parts = hold || isExplained ? [] : editsOf(survey, finding).filter(({ edits }) => edits.length);
  const saveSnapshot = hold
    ? () => snapshots.holdSnapshot(survey, finding)
    : snapshots.prepareSnapshot(survey, finding);

  return () => {
    if (snapshots.isOvertaken(survey, finding)) return snapshots.holdSnapshot(survey, finding);
    const movers = finding.movedAway ? finding.writers : parts.map(({ writer }) => writer);
    const sessions = new Set([...claims.map((claim) => claim.session_id), ...movers.map(({ sessionId }) => sessionId)]);
    for (const sessionId of sessions) keepBase(survey, finding, sessionId);
    completeWrites(survey, activity, finding);
    const commitId = previous?.commit_id ?? undefined;
    for (const { writer, evidence, edits } of parts) {
      const { sessionId, promptId, to } = writer;
      const work = { sessionId, promptId, at: Math.min(finding.at, to), checkoutId, open: finding.dirty, commitId };
      for (const edit of edits) addEdit(store, { ...work, evidence }, edit);
      if (commitId) {
        const variables = JSON.parse(sessionById(store, sessionId)?.variables ?? "{}");
        announce(store, "commit", { checkout: checkoutId, commit: commitId, variables });
      }
    }
    saveSnapshot();
  };
}

/** Gives the old text to each whole file that was written without it. If that is not known, its lines may be a person's. */
function completeWrites({ store }: snapshots.Survey, { spans }: Activity, finding: Finding): void {
  let text: string | undefined;
  for (const [index, claim] of finding.claims.entries()) {
    const span = spans.find(
      ({ session_id, prompt_id }) => session_id === claim.session_id && prompt_id === claim.prompt_id,
    );
    const isKnown = span?.origin === "library" || knowsOldText(finding, span?.started_at ?? claim.at);
    if (index === 0 && isKnown && finding.before !== undefined) text = finding.before ?? "";
    if (claim.type === "write" && claim.before === null) {
      if (text !== undefined) store.run("UPDATE edits SET before = ? WHERE id = ?", text, claim.id);
      else if (!isKnown) store.run("UPDATE edits SET evidence = 'indirect' WHERE id = ?", claim.id);
    }
    if (text !== undefined || claim.type === "write") text = applyEdit(text ?? "", claim);
  }
}

/** Notes how a file was before a session first changed it. */
function keepBase(survey: snapshots.Survey, finding: Finding, sessionId: number): void {
  const { path, previous, before, from } = finding;
  if (from) return;
  const dirty = Boolean(previous?.stamp);
  const text = dirty ? before && withoutTags(before) : null;
  survey.store.run(
    "INSERT OR IGNORE INTO bases (session_id, checkout_id, path, commit_id, dirty, text) VALUES (?, ?, ?, ?, ?, ?)",
    ...[sessionId, survey.checkoutId, path, snapshots.baseCommitOf(survey, finding), dirty, text],
  );
}
