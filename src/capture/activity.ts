/** Says which assistant, if any, was at work in a checkout when a file changed. */
import { type Stats, statSync } from "node:fs";
import { basename } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { foldersAbove, statWorkPath } from "../git/work-tree.ts";
import type { CallRow, Origin, SpanRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { type Command, mayName, readCommand } from "./shell.ts";
import { QUIET_MS } from "./spans.ts";

interface Span extends SpanRow {
  origin: Origin;
  until: number;
  /** The turn began in this checkout, or edited it. Otherwise only its commands can have changed a file here. */
  present: 0 | 1;
}

interface Shell extends CallRow {
  command: Command;
}

export interface Activity {
  spans: Span[];
  shells: Shell[];
}

/** The turns and shell calls of a checkout that were not over by `since`. */
export function activitySince(store: Store, checkoutId: number, since: number): Activity {
  const spans = store.all<Span & { visited: number }>(
    `SELECT spans.*, origin, coalesce(spans.ended_at, spans.active_at + ${QUIET_MS}) AS until, visits.active_at AS visited,
       visits.active_at = sessions.active_at OR EXISTS (
         SELECT 1 FROM pending WHERE prompt_id = spans.prompt_id AND checkout_id = ?1) AS present
     FROM sessions INDEXED BY sessions_by_activity
     CROSS JOIN visits ON visits.session_id = sessions.id AND checkout_id = ?1
     CROSS JOIN spans ON spans.session_id = sessions.id AND spans.started_at <= visits.active_at
     WHERE sessions.active_at >= ?2 - ${QUIET_MS} AND max(until, spans.active_at) >= ?2
     ORDER BY spans.started_at`,
    ...[checkoutId, since],
  );
  const calls = "SELECT * FROM calls WHERE session_id = ? AND at BETWEEN ? AND ? AND kind = 'shell'";
  const shells = [...new Map(spans.map((span) => [span.session_id, span.visited]))]
    .flatMap(([id, visited]) => store.all<CallRow>(calls, id, since, visited))
    .sort((a, b) => a.at - b.at)
    .map((call) => ({ ...call, command: readCommand(call.target ?? "") }))
    .filter(({ command }) => !command.looks);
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
  /** The file last changed while one owner's shell call, or `monitor`, was running, and not by copying. */
  direct: boolean;
  /** The commands that are taken to have changed it, and whether they spell out all that they write to it. */
  command?: { text: string; literal: boolean };
  /** The file changed again after the turn was over, so not all of the change is the owner's. */
  overtaken?: boolean;
  /** A turn is still running, and its next event may say more. */
  undecided?: boolean;
}

/** A change, as far as it is known without reading the file. */
export interface Sign {
  path: string;
  /** When the file last changed, and when it was last seen before that. */
  at: number;
  since: number;
  missing: boolean;
}

const UNTIMED_CALL_MS = 2000;

const ownerOf = (span: Span): Owner => ({
  sessionId: span.session_id,
  promptId: span.prompt_id ?? undefined,
  began: span.started_at,
});

export function ownersOf({ spans, shells }: Activity, { path, at, since, missing }: Sign, now: number): Ownership {
  // A file time can be a few milliseconds early, so a change at either edge of a turn is left to the person.
  const running = spans.filter((span) => span.present && span.started_at < at && at < span.until - 1);
  const covering = shells.filter((call) => call.started_at <= at && at <= call.at);
  const writing = shells.filter(
    (call) =>
      call.at >= since &&
      call.started_at <= at &&
      (!call.failed || at <= call.at) &&
      call.command.written.some((typed) => mayName(typed, path)),
  );
  const naming = covering.filter((call) => call.command.text.includes(basename(path)));
  const calls = [naming, writing.slice(-1), covering].find((each) => each.length) ?? [];
  const [call] = calls;
  const span =
    call &&
    spans.findLast(
      (each) => each.session_id === call.session_id && each.prompt_id === call.prompt_id && each.started_at <= call.at,
    );
  // A deleted file's time is a guess. Unless it was seen after the turn began, it may have been gone long before.
  const isSure = ({ started_at }: Span) => !missing || since >= started_at;

  if (call && span && (isSure(span) || writing.includes(call))) {
    const own = calls.every((each) => each.session_id === call.session_id);
    const during = covering.find((each) => each.session_id === call.session_id);
    // Without a duration, a call's time includes the model's thinking, when the person may well have saved a file.
    const isTimely = during && (during.timed || naming.length > 0 || during.at - at < UNTIMED_CALL_MS);
    const writers = writing.filter((each) => each.prompt_id === call.prompt_id).map((each) => each.command);
    const text = [...new Set([call.command, ...writers])].map((each) => each.text).join("\n");
    const command = own
      ? { text, literal: writing.includes(call) && writers.every((each) => each.literal) }
      : undefined;
    return {
      owners: [ownerOf(span)],
      direct: own && Boolean(isTimely) && !call.command.copies,
      command,
      overtaken: !during && !running.includes(span),
    };
  }
  const sure = running.filter(isSure);
  const turns = sure.filter((each) => each.origin !== "monitor");
  const undecided = running.some((each) => each.origin !== "monitor" && each.ended_at === null && now <= each.until);
  if (turns.length === 0) return { owners: sure.slice(-1).map(ownerOf), direct: sure.length > 0, undecided };
  return { owners: turns.map(ownerOf), direct: false, undecided };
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
