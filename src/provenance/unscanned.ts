/** A commit can come before the worker has scanned the turn that led to it. */
import { activitySince, changedAt, ownersOf, stampOf } from "../capture/activity.ts";
import type { Runtime } from "../capture/runtime.ts";
import type { Snapshot } from "../capture/snapshots.ts";
import { PENDING_MS } from "../capture/spans.ts";
import { statWorkPath } from "../git/work-tree.ts";
import type { CheckoutRow } from "../store/rows.ts";
import type { Candidate } from "./select.ts";

/** The turns and shell calls that no scan has yet accounted for. */
export function unscannedActivity({ context, store }: Runtime, row: CheckoutRow) {
  const [held] = store.column<number | null>("SELECT min(held_since) FROM snapshots WHERE checkout_id = ?", row.id);
  return activitySince(store, row.id, Math.max(held ?? row.scanned_at ?? 0, context.now() - PENDING_MS));
}

/** Who was at work when a file changed, for changes that the worker has not come to yet. An edit since `claimedSince` outranks that. */
export function unscannedChanges(runtime: Runtime, { checkout, row, files }: Candidate) {
  const activity = unscannedActivity(runtime, row);
  if (activity.spans.length === 0) return [];
  const rows = runtime.store.all<Snapshot>(
    "SELECT path, stamp, held_since FROM snapshots WHERE checkout_id = ?",
    row.id,
  );
  const snapshots = new Map(rows.map((snapshot) => [snapshot.path, snapshot]));
  return files.flatMap(({ path }) => {
    const stats = statWorkPath(checkout, path);
    if (snapshots.get(path)?.stamp === stampOf(stats)) return [];
    const at = changedAt(checkout, path, stats);
    const since = snapshots.get(path)?.held_since ?? row.scanned_at ?? 0;
    const { owners, command, overtaken } = ownersOf(
      activity,
      { path, at, since, missing: !stats },
      runtime.context.now(),
    );
    return owners.map(({ sessionId, promptId, began }) => ({
      path,
      sessionId,
      promptId,
      mustSpell: overtaken && stats ? (command?.text ?? "") : undefined,
      claimedSince: command ? Math.max(at, began) : began,
    }));
  });
}
