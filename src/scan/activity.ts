/** What sessions have done in a checkout that could have changed its files without an edit tool. */
import { type Stats, statSync } from "node:fs";
import type { Checkout } from "../git/checkout.ts";
import { foldersAbove, statWorkPath } from "../git/work-tree.ts";
import type { ShellWrite } from "../model/call.ts";
import type { CallRow, SessionOrigin, SpanRow } from "../store/rows.ts";
import { QUIET_MS } from "../store/spans.ts";
import type { Store } from "../store/store.ts";

interface Span extends SpanRow {
  origin: SessionOrigin;
  until: number;
}

/** A stretch of time in which a turn was writing files. */
export interface Writer {
  sessionId: number;
  promptId?: number;
  /** When its turn began. */
  began: number;
  from: number;
  to: number;
  failed: boolean;
  /** Absent under `monitor` and for the library's shell calls, whose caller vouches for every change. */
  write?: ShellWrite;
}

export interface Activity {
  spans: Span[];
  /** Oldest first. */
  writers: Writer[];
}

/** The turns of a checkout that were not over by `since`, and their writing. */
export function activitySince(store: Store, checkoutId: number, since: number): Activity {
  const spans = store.all<Span>(
    `SELECT spans.*, origin, coalesce(spans.ended_at, spans.active_at + ${QUIET_MS}) AS until
     FROM sessions INDEXED BY sessions_by_activity
     CROSS JOIN visits ON visits.session_id = sessions.id AND checkout_id = ?1
     CROSS JOIN spans ON spans.session_id = sessions.id AND spans.started_at <= visits.active_at
     WHERE sessions.active_at >= ?2 - ${QUIET_MS} AND max(until, spans.active_at) >= ?2
     ORDER BY spans.started_at`,
    ...[checkoutId, since],
  );
  const writers = spans.flatMap((span) => writersOf(store, span, since));
  return { spans, writers: writers.sort((a, b) => a.to - b.to) };
}

function writersOf(store: Store, span: Span, since: number): Writer[] {
  const { session_id: sessionId, prompt_id, origin, started_at: began, active_at, until } = span;
  const turn = { sessionId, promptId: prompt_id ?? undefined, began };
  // A file time can be a few milliseconds early, so a change at either edge is left to the person.
  if (origin === "monitor") return [{ ...turn, from: began + 1, to: until - 2, failed: false }];
  const calls = store.all<CallRow>(
    `SELECT started_at, at, failed, writes FROM calls WHERE session_id = ? AND at BETWEEN ? AND ? AND prompt_id IS ?
       AND kind = 'shell' AND (writes NOT NULL OR ?) ORDER BY at`,
    ...[sessionId, Math.max(since, began), active_at, prompt_id, origin === "library"],
  );
  // One call may write the text that a later one puts in place.
  const texts = new Map<string, string>();
  const withEarlierText = (write: ShellWrite): ShellWrite => {
    const brought = write.reads.filter((path) => !write.paths.includes(path)).flatMap((path) => texts.get(path) ?? []);
    if (!write.computed) for (const path of write.paths) texts.set(path, write.text);
    return { ...write, text: [write.text, ...brought].filter(Boolean).join("\n") };
  };
  return calls.flatMap((call): Writer[] => {
    const writer = { ...turn, from: call.started_at, to: call.at, failed: Boolean(call.failed) };
    if (origin === "library") return [writer];
    return (JSON.parse(call.writes ?? "[]") as ShellWrite[]).map((write) => ({
      ...writer,
      write: withEarlierText(write),
    }));
  });
}

/** Whether a turn that was under way at a time still is, so that a call which changed a file then may yet be reported. */
export const isStillRunning = ({ spans }: Activity, at: number, now: number): boolean =>
  spans.some(
    (span) => span.origin !== "monitor" && span.ended_at === null && span.started_at < at && now <= span.until,
  );

/** Changes whenever the file's content may have. */
export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "missing";

/** When a path last changed, and when it was made. A deleted file has no time, so that of the nearest folder above it stands in. */
export function timesOf(checkout: Checkout, path: string, stats: Stats | undefined) {
  const nearest = () =>
    foldersAbove(path)
      .map((folder) => statWorkPath(checkout, folder))
      .findLast(Boolean) ?? statSync(checkout.root);
  return { at: Math.floor((stats ?? nearest()).ctimeMs), bornAt: Math.floor(stats?.birthtimeMs ?? 0) };
}
