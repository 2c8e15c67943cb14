/** Turns the changes that a scan has sighted into edits of the sessions that made them. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import type { Edit } from "../model/call.ts";
import { addEdit, type PreparedEdit, prepareEdit } from "../store/record.ts";
import type { EditRow, Evidence } from "../store/rows.ts";
import { sessionById } from "../store/sessions.ts";
import { changedLines, similarity } from "../text/lines.ts";
import { type Activity, type Owner, type Ownership, ownersOf } from "./activity.ts";
import { announce } from "./job-kinds.ts";
import { withoutNew, withoutSpelled } from "./own-lines.ts";
import * as snapshots from "./snapshots.ts";

/** Past this many pairs of a deleted and a new file, only an identical one is taken for a move. */
const MAX_MOVE_COMPARISONS = 400;

interface Finding extends snapshots.Sighting, Ownership {
  /** What edit tools did to the file since the last scan. */
  claims: EditRow[];
  before?: snapshots.Text;
  from?: string;
  movedAway?: boolean;
}

export function judge(
  { store, checkout, checkoutId }: snapshots.Survey,
  activity: Activity,
  sighting: snapshots.Sighting,
  now: number,
): Finding {
  const { path, since, missing } = sighting;
  const claims = store.all<EditRow>(
    `SELECT * FROM edits WHERE evidence = 'exact' AND (open OR commit_id IS NOT NULL) AND id IN (
       SELECT id FROM edits WHERE checkout_id = ?1 AND path = ?2 AND at >= ?3
       UNION ALL SELECT id FROM edits WHERE ?4 AND checkout_id = ?1 AND open AND from_path = ?2 AND at >= ?3)
     ORDER BY at`,
    ...[checkoutId, path, since, missing],
  );
  const ownership = ownersOf(activity, sighting, now);
  // Under `monitor` no command is known, so git's own traces must say that it wrote the file.
  const byGit = ownership.direct && !ownership.command && gitWroteAt(checkout, sighting.at);
  return { ...sighting, ...ownership, direct: ownership.direct && !byGit, claims };
}

const GIT_TRACES = ["ORIG_HEAD", "SQUASH_MSG", "MERGE_MSG", "AUTO_MERGE", "refs", "refs/stash"];

function gitWroteAt({ gitDir }: Checkout, at: number): boolean {
  const times = GIT_TRACES.map((name) => statSync(join(gitDir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return times.some((time) => time > at - 10 && time < at + 300);
}

export function pairMoves(findings: Finding[]): void {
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
    Object.assign(finding, { from: source.path, before: source.before });
  }
}

/** The part of a change that no edit tool accounts for. */
function unclaimedEdits({ path, before, after, from, movedAway, claims, dirty, previous }: Finding) {
  const keep = (text: string) => text;
  const prepared = (edit: Edit) => prepareEdit(keep, edit);
  if (movedAway) return [];
  if (before === after && before !== undefined && !from) {
    // A file that has become dirty with the same text has a new mode, or new line ends.
    return dirty && !previous?.stamp && after !== null && claims.length === 0
      ? prepared({ type: "replace", path })
      : [];
  }
  if (after === null) return claims.length ? [] : prepared({ type: "delete", path });
  if (before === undefined || after === undefined) return claims.length ? [] : prepared({ type: "replace", path });
  const edits = [
    ...(from ? prepared({ type: "move", path, from }) : []),
    ...prepared({ type: "write", path, before: before ?? "", after }),
  ];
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

/** An owner's edits of a file, each with how sure we are that its lines are theirs. */
function weigh(finding: Finding, { began }: Owner): [PreparedEdit, Evidence][] {
  const { direct, command, since, before, after, bornAt, overtaken } = finding;
  const as = (evidence: Evidence, part: Partial<Finding> = {}) =>
    unclaimedEdits({ ...finding, ...part }).map((edit): [PreparedEdit, Evidence] => [edit, evidence]);
  // If the file was last seen before the turn began, a person may have written some of these lines, unless it is new.
  const isNew = before === null && bornAt > began + 1 && !/\b(sed|perl)\b/.test(command?.text ?? "");
  const isTrusted = direct && (since >= began || isNew);
  if (!after || before === undefined || before === after || (isTrusted && isNew && finding.at - bornAt < 1000))
    return as(isTrusted ? "inferred" : "timing");

  // Where a command spells out some of the change, the rest may have been typed a moment before it ran.
  const unspelled =
    command && (command.literal || !isTrusted) ? withoutSpelled(command.text, before ?? "", after) : after;
  const others = unspelled === after && isTrusted ? withoutNew(before ?? "", after) : unspelled;
  if (others === after) return overtaken ? [] : as("timing");
  if (others === (before ?? "")) return as("inferred");
  return [
    ...(overtaken ? [] : as("timing", { after: others })),
    ...as("inferred", { before: others, from: undefined }),
  ];
}

/** Works out what to store for one file, and returns the part that must run in a transaction. */
export function prepareFinding(survey: snapshots.Survey, activity: Activity, finding: Finding): () => void {
  const { store, checkoutId } = survey;
  const { claims, since, previous, direct } = finding;
  // Beside an edit tool's work, anything more is the session's only if it ran a command that could have done it.
  const owners = finding.owners.filter(
    ({ sessionId }) =>
      claims.length === 0 ||
      activity.shells.some(
        (call) =>
          call.session_id === sessionId &&
          call.at >= since &&
          (direct || claims.some((claim) => claim.session_id === sessionId)),
      ) ||
      (direct && finding.at > (claims.at(-1)?.at ?? 0)),
  );
  const isExplained = finding.owners.length > 0 && unclaimedEdits(finding).length === 0;
  const hold = finding.undecided && !isExplained;
  const weighed = hold ? [] : owners.map((owner) => ({ ...owner, edits: weigh(finding, owner) }));

  return () => {
    const sessions = new Set(claims.map((claim) => claim.session_id));
    for (const { sessionId, edits } of weighed) if (edits.length || finding.movedAway) sessions.add(sessionId);
    for (const sessionId of sessions) keepBase(survey, finding, sessionId);
    if (hold) return snapshots.holdSnapshot(survey, finding);

    const [first] = claims;
    if (first?.type === "write" && first.before === null) completeWrite(survey, activity, finding, first);
    for (const { sessionId, promptId, edits } of weighed) {
      const commitId = previous?.commit_id ?? undefined;
      const work = {
        sessionId,
        promptId,
        at: finding.at,
        checkoutId,
        open: finding.dirty,
        commitId,
      };
      for (const [edit, evidence] of edits) addEdit(store, { ...work, evidence }, edit);
      if (commitId && edits.length) {
        const variables = JSON.parse(sessionById(store, sessionId)?.variables ?? "{}");
        announce(store, "commit", { checkout: checkoutId, commit: commitId, variables });
      }
    }
    snapshots.keepSnapshot(survey, finding);
  };
}

/** An assistant wrote a whole file without saying what was there before. */
function completeWrite({ store }: snapshots.Survey, { spans }: Activity, finding: Finding, write: EditRow): void {
  const { before, since, bornAt } = finding;
  const began = spans.find(
    (span) => span.session_id === write.session_id && span.prompt_id === write.prompt_id,
  )?.started_at;
  if (began === undefined || before === undefined) return;
  if (since >= began) store.run("UPDATE edits SET before = ? WHERE id = ?", before ?? "", write.id);
  // The file is older than the turn, and nobody saw its text, so any of its lines may be a person's.
  else if (before === null && write.prompt_id && bornAt && bornAt < began) {
    store.run("UPDATE edits SET type = 'replace', after = NULL WHERE id = ?", write.id);
  }
}

/** Notes how a file was before a session first changed it. */
function keepBase(survey: snapshots.Survey, finding: Finding, sessionId: number): void {
  const { path, previous, before, from } = finding;
  if (from) return;
  const dirty = Boolean(previous?.stamp);
  survey.store.run(
    "INSERT OR IGNORE INTO bases (session_id, checkout_id, path, commit_id, dirty, text) VALUES (?, ?, ?, ?, ?, ?)",
    ...[sessionId, survey.checkoutId, path, snapshots.baseCommitOf(survey, finding), dirty, dirty ? before : null],
  );
}
