/** What came of a session: its net changes by impact, and its commits. */
import { join } from "node:path";
import { commitsOf } from "../app/session-details.ts";
import type { Config } from "../config/load.ts";
import { findCheckout } from "../git/checkout.ts";
import { classifyAll } from "../impact/classify.ts";
import { classifyWork } from "../impact/in-repository.ts";
import type { Edit } from "../model/call.ts";
import type { FileDiff } from "../model/change.ts";
import { diffsFromEdits, sessionDiffs } from "../provenance/session-diffs.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { checkoutOnDisk, visitedCheckouts } from "../store/checkouts.ts";
import type { SessionRow } from "../store/rows.ts";
import { mapSides } from "../text/hunks.ts";
import { printable } from "../text/inert.ts";
import { hunksOf, shownDiff } from "../text/shown-diff.ts";
import { namedEdits, pathNamer } from "./named-edits.ts";
import type { ReportedSession } from "./session.ts";

/** `edits` are its transcript's, which serve if the store has none. */
export async function sessionChanges(runtime: Runtime, config: Config, reported: ReportedSession, edits: Edit[]) {
  const { session, redact } = reported;
  const clean = (text: string) => printable(redact(text));
  const diffs =
    (session && (await recordedDiffs(runtime, session, reported))) ??
    diffsFromEdits(
      edits.map(({ from = null, before = null, after = null, ...edit }) => ({
        ...edit,
        from_path: from,
        before,
        after,
      })),
    );
  const checkout = reported.root ? findCheckout(reported.root) : undefined;
  const changes = checkout ? classifyWork(checkout, diffs, config.settings) : classifyAll(diffs, config.settings);
  return {
    changes: changes.map(({ path, from, before, after, partial, opaque, ...rating }) => ({
      path: clean(path),
      from: from && clean(from),
      status: before === null ? "added" : after === null ? "deleted" : from ? "moved" : "changed",
      level: rating.level,
      breaking: rating.breaking,
      kinds: rating.kinds,
      reasons: rating.reasons.map(clean),
      partial,
      diff: opaque ? undefined : shownDiff(hunksOf(before ?? "", after ?? "")),
    })),
    commits: (session ? commitsOf(runtime, session) : []).map((commit) => ({
      ...commit,
      subject: commit.subject && clean(commit.subject),
    })),
  };
}

/** The net changes in every checkout that the session edited, or undefined if the store has no edit of it. */
async function recordedDiffs(runtime: Runtime, session: SessionRow, reported: ReportedSession) {
  const { store } = runtime;
  const name = pathNamer(store, reported);
  let edits = namedEdits(store, session, name);
  if (edits.length === 0) return undefined;
  const lists: FileDiff[][] = [];
  for (const id of visitedCheckouts(store, session.id)) {
    const checkout = checkoutOnDisk(store, id);
    if (!checkout) continue;
    const shownPath = (path: string) => name(join(checkout.root, path));
    const diffs = await sessionDiffs(runtime, session, checkout);
    lists.push(diffs.map((diff) => ({ ...diff, path: shownPath(diff.path), from: diff.from && shownPath(diff.from) })));
    edits = edits.filter((edit) => edit.checkout_id !== id);
  }
  return [...lists.flat(), ...diffsFromEdits(edits)].map((diff) => mapSides(diff, reported.redact));
}
