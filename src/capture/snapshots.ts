/** Compares a checkout's dirty files with how they were at its last scan. */
import type { Checkout } from "../git/checkout.ts";
import { fileDiff } from "../git/file-diffs.ts";
import type { GitProvider } from "../git/provider.ts";
import { readWorkFile, statWorkPath } from "../git/work-tree.ts";
import type { Redact } from "../redact/redact.ts";
import type { Store } from "../store/store.ts";
import { changedAt, type Sign, stampOf } from "./activity.ts";

/** A larger file counts as changed, but its text is not kept. */
const MAX_FILE_BYTES = 1 << 20;
/** Nor is any more text once one scan has read this much, as in a folder of dependencies that nobody ignored. */
const MAX_SCAN_BYTES = 64 << 20;

export interface Snapshot {
  path: string;
  stamp: string;
  base_commit: string | null;
  commit_id: string | null;
  held_since: number | null;
}

/** A file's redacted text: null if it is missing, and undefined if it is binary or too large. */
export type Text = string | null | undefined;

/** A file that may have changed since the last scan. */
export interface Sighting extends Sign {
  stamp: string;
  bornAt: number;
  dirty: boolean;
  /** Absent if the file was clean. */
  previous?: Snapshot;

  after: Text;
}

/** Has the next scan look at files that a commit has just made clean, as the turn that is running may have changed them. */
export function watchCommitted(
  store: Store,
  checkoutId: number,
  commit: string,
  parent: string | undefined,
  paths: string[],
): void {
  for (const path of paths) {
    store.run(
      `INSERT INTO snapshots (checkout_id, path, stamp, base_commit, commit_id) VALUES (?, ?, '', ?, ?)
       ON CONFLICT DO UPDATE SET commit_id = excluded.commit_id`,
      ...[checkoutId, path, parent, commit],
    );
  }
}

export interface Survey {
  store: Store;
  git: GitProvider;
  redact: Redact;
  checkout: Checkout;
  checkoutId: number;
  head?: string;
  /** 0 if there has been no scan. */
  scannedAt: number;
}

function textOf(redact: Redact, bytes: Uint8Array | undefined): Text {
  const { after, opaque } = fileDiff("", undefined, bytes);
  return opaque ? undefined : after && redact(after.replaceAll("\r\n", "\n"));
}

/** The files that have changed, and the snapshots of those that are no longer dirty. */
export function sightChanges(survey: Survey, dirty: Set<string>): { sightings: Sighting[]; stale: Snapshot[] } {
  const { store, redact, checkout, checkoutId, scannedAt } = survey;
  const columns = "path, stamp, base_commit, commit_id, held_since";
  const rows = store.all<Snapshot>(`SELECT ${columns} FROM snapshots WHERE checkout_id = ?`, checkoutId);
  const snapshots = new Map(rows.map((row) => [row.path, row]));
  const sightings: Sighting[] = [];
  const stale: Snapshot[] = [];
  let budget = MAX_SCAN_BYTES;
  for (const path of new Set([...dirty, ...snapshots.keys()])) {
    const previous = snapshots.get(path);
    const stats = statWorkPath(checkout, path);
    const stamp = stampOf(stats);
    const unchanged = stamp === previous?.stamp || stats?.isDirectory();
    // An untracked file that is gone is not dirty, but it may have been moved.
    const matters = previous?.commit_id || (!stats && previous?.stamp);
    if (previous && !dirty.has(path) && (unchanged || !matters)) stale.push(previous);
    else if (!unchanged) {
      const bytes = readWorkFile(checkout, path, Math.min(MAX_FILE_BYTES, budget));
      budget -= bytes?.length ?? 0;
      const since = previous?.held_since ?? scannedAt;
      sightings.push({
        path,
        stamp,
        at: changedAt(checkout, path, stats),
        bornAt: Math.floor(stats?.birthtimeMs ?? 0),
        missing: !stats,
        dirty: dirty.has(path),
        previous,
        since,
        after: textOf(redact, bytes),
      });
    }
  }
  return { sightings, stale };
}

/** The commit that has a sighted file's earlier text, if the file was clean. */
export const baseCommitOf = ({ head }: Survey, { previous }: Sighting): string | undefined =>
  previous?.stamp === "" ? (previous.base_commit ?? undefined) : head;

/** Each file's text at the last scan. */
export async function earlierTexts(survey: Survey, sightings: Sighting[]): Promise<Map<string, Text>> {
  const { store, git, redact, checkoutId } = survey;
  const texts = new Map<string, Text>();
  const clean: { commit: string; path: string }[] = [];
  for (const sighting of sightings) {
    const { path, previous } = sighting;
    const commit = baseCommitOf(survey, sighting);
    if (previous?.stamp) {
      const [text] = store.column<string | null>(
        "SELECT text FROM snapshots WHERE checkout_id = ? AND path = ?",
        checkoutId,
        path,
      );
      texts.set(path, previous.stamp === stampOf(undefined) ? null : (text ?? undefined));
    } else if (commit) clean.push({ commit, path });
    else texts.set(path, null);
  }
  const blobs = await git.read(clean, MAX_FILE_BYTES);
  for (const [index, { path }] of clean.entries()) texts.set(path, textOf(redact, blobs[index]));
  return texts;
}

/** A commit that came while the scan was reading has marked the row for the next scan, so then it stays. */
export function dropSnapshot({ store, checkoutId }: Survey, { path, commit_id }: Snapshot): void {
  store.run("DELETE FROM snapshots WHERE checkout_id = ? AND path = ? AND commit_id IS ?", checkoutId, path, commit_id);
}

/** Makes a sighting the one that the next scan compares with. */
export function keepSnapshot(survey: Survey, { path, stamp, after, dirty, previous }: Sighting): void {
  if (previous && !dirty) dropSnapshot(survey, previous);
  else {
    const replace = "INSERT OR REPLACE INTO snapshots (checkout_id, path, stamp, text) VALUES (?, ?, ?, ?)";
    survey.store.run(replace, survey.checkoutId, path, stamp, after);
  }
}

/** Leaves a sighting to be judged again by the next scan, against the same earlier text. */
export function holdSnapshot(survey: Survey, sighting: Sighting): void {
  survey.store.run(
    `INSERT INTO snapshots (checkout_id, path, stamp, base_commit, held_since) VALUES (?, ?, '', ?, ?)
     ON CONFLICT DO UPDATE SET held_since = excluded.held_since`,
    ...[survey.checkoutId, sighting.path, survey.head, sighting.since],
  );
}
