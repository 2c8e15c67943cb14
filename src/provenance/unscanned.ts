/** A commit can come before the worker has scanned the turn that led to it. */

import { statWorkPath } from "../git/work-tree.ts";
import type { FileDiff } from "../model/change.ts";
import { activitySince, stampOf, timesOf, type Writer } from "../scan/activity.ts";
import { explain, writersOf } from "../scan/explain.ts";
import type { Snapshot } from "../store/snapshots.ts";
import type { Candidate, CommitBase } from "./candidates.ts";

/** The turns and shell calls that no scan has yet accounted for. */
export function unscannedActivity({ store, row }: CommitBase) {
  const held = "SELECT min(held_since) FROM snapshots WHERE checkout_id = ? AND held_since IS NOT NULL";
  return activitySince(store, row.id, store.column<number | null>(held, row.id)[0] ?? row.scanned_at ?? 0);
}

/** The files that a command may have changed since they were scanned. Given a file's diff, `changedBy` says who did. */
export function unscannedChanges(base: CommitBase, { files }: Candidate) {
  const { store, checkout, row } = base;
  const activity = unscannedActivity(base);
  if (activity.writers.length === 0) return [];
  return files.flatMap(({ path }) => {
    const find = "SELECT stamp, held_since FROM snapshots WHERE checkout_id = ? AND path = ?";
    const snapshot = store.get<Snapshot>(find, row.id, path);
    const stats = statWorkPath(checkout, path);
    if (snapshot?.stamp === stampOf(stats)) return [];
    const times = { path, ...timesOf(checkout, path, stats), since: snapshot?.held_since ?? row.scanned_at ?? 0 };
    const writers = writersOf(activity.writers, checkout, times);
    const changedBy = ({ before, after, opaque, from }: FileDiff, editedAt?: number): Writer[] => {
      const [old, current] = [from ? null : before, after].map((text) => (opaque && text !== null ? undefined : text));
      return explain(checkout, { ...times, before: old, after: current, editedAt }, writers).map(
        ({ writer }) => writer,
      );
    };
    return writers.length ? [{ path, changedBy }] : [];
  });
}
