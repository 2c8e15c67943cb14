/**
 * Finds what changed without an edit tool: by `sed`, a formatter or a generator, or under `monitor`. A scan runs when
 * a turn begins and ends, and after a commit. Each change goes to whoever was at work when the file changed.
 */
import { loadConfig, talkFolder } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { openGit } from "../git/open.ts";
import type { Edit } from "../model/call.ts";
import { pathsOf } from "../provenance/candidates.ts";
import { settleUnhooked, unhookedCommits } from "../provenance/unhooked.ts";
import { checkoutOnDisk, checkoutRow } from "../store/checkouts.ts";
import { addEdit, prepareEdit } from "../store/record.ts";
import type { CheckoutRow, EditRow } from "../store/rows.ts";
import { sessionById } from "../store/sessions.ts";
import { pathWithin } from "../system/files.ts";
import { changedLines, similarity } from "../text/lines.ts";
import { type Activity, activitySince, type Ownership, ownersAt } from "./activity.ts";
import { drain } from "./drain.ts";
import { announce } from "./job-kinds.ts";
import type { Subject } from "./jobs.ts";
import { waitForLock } from "./lock.ts";
import { type Runtime, sessionConfig } from "./runtime.ts";
import * as snapshots from "./snapshots.ts";
import { PENDING_MS } from "./tidy.ts";

/** Files to a transaction. */
const BATCH = 100;
/** Past this many pairs of a deleted and a new file, only an identical one is taken for a move. */
const MAX_MOVE_COMPARISONS = 400;

interface Finding extends snapshots.Sighting, Ownership {
  /** What edit tools did to the file since the last scan. */
  claims: EditRow[];
  before?: snapshots.Text;
  from?: string;
  movedAway?: boolean;
}

export async function scanCheckout(runtime: Runtime, { checkout: checkoutId = 0 }: Subject): Promise<undefined> {
  const release = await waitForLock(runtime.context, `scan-${checkoutId % 8}`);
  try {
    await scan(runtime, checkoutId);
  } finally {
    release();
  }
}

async function scan(runtime: Runtime, checkoutId: number): Promise<void> {
  const { context, store } = runtime;
  const checkout = checkoutOnDisk(store, checkoutId);
  if (!checkout) return;
  const [latest = 0] = store.column<number>(
    "SELECT session_id FROM visits WHERE checkout_id = ? ORDER BY active_at DESC LIMIT 1",
    checkoutId,
  );
  const session = sessionById(store, latest);
  const config = session ? sessionConfig(context, session, checkout) : loadConfig(context, checkout);
  const git = openGit(context, checkout, config.settings);
  const row = checkoutRow(store, checkout) as CheckoutRow;
  const scannedAt = row.scanned_at ?? 0;

  const startedAt = context.now();
  const { commits: unhooked, reflogSize } = await unhookedCommits(runtime, checkout, row);
  for (const { id, parent } of unhooked) {
    const files = await git.diff(parent, id);
    store.transaction(() => snapshots.watchCommitted(store, checkoutId, id, parent, pathsOf(files)));
  }
  const talk = pathWithin(checkout.root, talkFolder(checkout, config.settings));
  const isOurs = (path: string) => path.startsWith(`${talk}/conversations/`) || path === `${talk}/index.md`;
  const dirty = new Set((await git.status()).map(({ path }) => path).filter((path) => !isOurs(path)));
  const survey = {
    store,
    git,
    redact: redactorFor(config),
    checkout,
    checkoutId,
    scannedAt,
    head: (await git.head()).commit,
  };
  const { sightings, stale } = snapshots.sightChanges(survey, dirty);

  // The events that explain what was just seen may have arrived meanwhile.
  drain(runtime);
  const earliest = sightings.reduce((least, { since }) => Math.min(least, since), startedAt);
  const activity = activitySince(store, checkoutId, Math.max(earliest, startedAt - PENDING_MS));
  const findings = sightings.map((sighting) => judge(survey, activity, sighting, context.now()));
  const owned = findings.filter(({ owners, claims }) => owners.length || claims.length);
  const earlier = await snapshots.earlierTexts(survey, owned);
  for (const finding of owned) finding.before = earlier.get(finding.path);
  pairMoves(owned.filter(({ claims, undecided }) => claims.length === 0 && !undecided));

  for (let start = 0; start < findings.length; start += BATCH) {
    const writes = findings.slice(start, start + BATCH).map((finding) => prepareFinding(survey, activity, finding));
    store.transaction(() => {
      for (const write of writes) write();
    });
  }
  store.transaction(() => {
    for (const snapshot of stale) snapshots.dropSnapshot(survey, snapshot);
    store.run(
      "UPDATE checkouts SET scanned_at = ?, scanned_reflog = ? WHERE id = ?",
      startedAt,
      reflogSize,
      checkoutId,
    );
  });
  const repository = { context, store, settings: config.settings, git, checkout, row, head: survey.head };
  for (const commit of unhooked) await settleUnhooked(repository, commit, JSON.parse(session?.variables ?? "{}"));
}

function judge(
  { store, checkoutId }: snapshots.Survey,
  activity: Activity,
  sighting: snapshots.Sighting,
  now: number,
): Finding {
  const { path, since, at, after } = sighting;
  const claims = store.all<EditRow>(
    `SELECT * FROM edits WHERE evidence = 'exact' AND (open OR commit_id IS NOT NULL) AND id IN (
       SELECT id FROM edits WHERE checkout_id = ?1 AND path = ?2 AND at >= ?3
       UNION ALL SELECT id FROM edits WHERE ?4 AND checkout_id = ?1 AND open AND from_path = ?2 AND at >= ?3)
     ORDER BY at`,
    ...[checkoutId, path, since, after === null],
  );
  const ownership = ownersAt(activity, path, at, now);
  // A deleted file's time is a guess. Unless it was seen after the turn began, it may have been gone long before.
  const doubtful = after === null && !ownership.direct && ownership.owners.some((owner) => since < owner.began);
  return { ...sighting, ...(doubtful ? { owners: [], direct: false, undecided: false } : ownership), claims };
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

/** Works out what to store for one file, and returns the part that must run in a transaction. */
function prepareFinding(survey: snapshots.Survey, activity: Activity, finding: Finding): () => void {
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
  const edits = finding.owners.length ? unclaimedEdits(finding) : [];

  return () => {
    const sessions = new Set(claims.map((claim) => claim.session_id));
    const hold = finding.undecided && edits.length > 0;
    if (!hold && (edits.length || finding.movedAway)) for (const owner of owners) sessions.add(owner.sessionId);
    for (const sessionId of sessions) keepBase(survey, finding, sessionId);
    if (hold) return snapshots.holdSnapshot(survey, finding);

    const [first] = claims;
    if (
      first?.type === "write" &&
      first.before === null &&
      finding.before !== undefined &&
      wasSeenInTurn(activity, first, since)
    ) {
      store.run("UPDATE edits SET before = ? WHERE id = ?", finding.before ?? "", first.id);
    }
    for (const { sessionId, promptId, began } of owners) {
      // If the file was last seen before the turn began, a person may have written some of these lines.
      const evidence = direct && since >= began ? "inferred" : "timing";
      const commitId = previous?.commit_id ?? undefined;
      const work = {
        sessionId,
        promptId,
        at: finding.at,
        checkoutId,
        evidence,
        open: finding.dirty,
        commitId,
      } as const;
      for (const edit of edits) addEdit(store, work, edit);
      if (commitId && edits.length) {
        const variables = JSON.parse(sessionById(store, sessionId)?.variables ?? "{}");
        announce(store, "commit", { checkout: checkoutId, commit: commitId, variables });
      }
    }
    snapshots.keepSnapshot(survey, finding);
  };
}

const wasSeenInTurn = ({ spans }: Activity, edit: EditRow, since: number): boolean =>
  spans.some(
    (span) => span.session_id === edit.session_id && span.prompt_id === edit.prompt_id && span.started_at <= since,
  );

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
