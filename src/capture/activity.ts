/** Says which assistant, if any, was at work in a checkout when a file changed. */
import { type Stats, statSync } from "node:fs";
import { basename } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { foldersAbove, statWorkPath } from "../git/work-tree.ts";
import type { CallRow, Origin, SpanRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { QUIET_MS } from "./spans.ts";

interface Span extends SpanRow {
  origin: Origin;
  until: number;
}

export interface Activity {
  spans: Span[];
  shells: CallRow[];
}

/** The turns and shell calls of a checkout that were not over by `since`. */
export function activitySince(store: Store, checkoutId: number, since: number): Activity {
  // A session that once edited this checkout from another counts here only in the turns in which it came back.
  const spans = store.all<Span>(
    `SELECT spans.*, origin, coalesce(spans.ended_at, spans.active_at + ${QUIET_MS}) AS until
     FROM sessions INDEXED BY sessions_by_activity
     CROSS JOIN visits ON visits.session_id = sessions.id AND checkout_id = ?1
     CROSS JOIN spans ON spans.session_id = sessions.id AND spans.started_at <= visits.active_at
     WHERE sessions.active_at >= ?2 - ${QUIET_MS} AND max(until, spans.active_at) >= ?2
       AND (visits.active_at = sessions.active_at OR EXISTS (
         SELECT 1 FROM pending WHERE prompt_id = spans.prompt_id AND checkout_id = ?1))
     ORDER BY spans.started_at`,
    ...[checkoutId, since],
  );
  const calls = "SELECT * FROM calls WHERE session_id = ? AND at >= ? AND kind = 'shell' ORDER BY at";
  const shells = [...new Set(spans.map((span) => span.session_id))].flatMap((id) =>
    store.all<CallRow>(calls, id, since),
  );
  return { spans, shells };
}

export interface Owner {
  sessionId: number;
  promptId?: number;
  /** When its turn began. */
  began: number;
}

export interface Ownership {
  /** Empty if no assistant was at work, so that the change is a person's. */
  owners: Owner[];
  /** One owner's shell call, or `monitor`, was running, and git itself was not what changed the file. */
  direct: boolean;
  /** A turn is still running, and its next event may say more. */
  undecided: boolean;
}

const GIT_WRITES =
  /\bgit\b[^;&|\n]{0,200}?\s(stash|merge|checkout|switch(?! -c)|restore|rebase|cherry-pick|revert|reset|pull|apply|am)\b(?! -b )/;

const ownerOf = (span: Span): Owner => ({
  sessionId: span.session_id,
  promptId: span.prompt_id ?? undefined,
  began: span.started_at,
});

export function ownersAt({ spans, shells }: Activity, path: string, time: number, now: number): Ownership {
  const covering = shells.filter((call) => call.started_at <= time && time <= call.at);
  const naming = covering.filter((call) => call.target?.includes(basename(path)));
  const calls = (naming.length ? naming : covering).toSorted((a, b) => a.at - b.at);
  const [call] = calls;
  const span =
    call &&
    spans.findLast(
      (each) => each.session_id === call.session_id && each.prompt_id === call.prompt_id && each.started_at <= call.at,
    );
  if (call && span) {
    const alone = calls.every((each) => each.session_id === call.session_id);
    return { owners: [ownerOf(span)], direct: alone && !GIT_WRITES.test(call.target ?? ""), undecided: false };
  }
  const running = spans.filter((each) => each.started_at <= time && time <= each.until);
  const turns = running.filter((each) => each.origin !== "monitor");
  if (turns.length === 0)
    return { owners: running.slice(-1).map(ownerOf), direct: running.length > 0, undecided: false };
  return {
    owners: turns.map(ownerOf),
    direct: false,
    undecided: turns.some((each) => each.ended_at === null && now <= each.until),
  };
}

/** Changes whenever the file's content may have. */
export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "missing";

/** When a path last changed. A deleted file has no time, so that of the nearest folder above it stands in. */
export function changedAt(checkout: Checkout, path: string, stats = statWorkPath(checkout, path)): number {
  const nearest = () =>
    foldersAbove(path)
      .map((folder) => statWorkPath(checkout, folder))
      .findLast(Boolean) ?? statSync(checkout.root);
  return Math.floor((stats ?? nearest()).ctimeMs);
}
