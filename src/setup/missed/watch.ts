/** Says, without listing any transcript, whether an assistant may have a session that no hook reported. */

import { statSync } from "node:fs";
import { PROFILES } from "../../assistants/profiles.ts";
import type { SetupName } from "../../assistants/setups.ts";
import type { Checkout } from "../../git/checkout.ts";
import type { AssistantName } from "../../model/assistant.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Store } from "../../store/store.ts";
import { orUndefined } from "../../system/failure.ts";
import { type Receipt, readReceipt, USER } from "../receipts.ts";

/** An assistant that `init` set up for a checkout. `schema/queue.sql` says what the last four hold. */
export interface Watch {
  name: SetupName & AssistantName;
  checkout: Checkout;
  receipt: Receipt;
  /** The files that hold our hooks. */
  hookFiles: string[];
  lookedAt: number;
  paths: string[];
  switches: string[];
  onSince: number;
}

/** The system's clock for files runs a little behind ours. */
export const FILE_CLOCK_MS = 20;

/** When a file was last written or replaced, or a folder last gained or lost an entry. 0 if it is missing. */
export const changedAt = (path: string): number =>
  orUndefined(() => statSync(path, { throwIfNoEntry: false })?.ctimeMs) ?? 0;

export function watchesOf({ context, store }: Runtime, checkout: Checkout): Watch[] {
  const watches = new Map<string, Watch>();
  for (const scope of [checkout.commonDir, USER]) {
    const receipt = readReceipt(context, scope);
    const pieces = receipt?.parts[scope === USER ? USER : checkout.root];
    if (!receipt || !pieces) continue;
    for (const name of receipt.assistants as Watch["name"][]) {
      if (!(name in PROFILES) || watches.has(name)) continue;
      const hooks = pieces.filter(({ owner, purpose }) => owner === PROFILES[name].title && /^hooks/.test(purpose));
      const hookFiles = [...new Set(hooks.map(({ path }) => path))];
      watches.set(name, { name, checkout, receipt, hookFiles, ...progressOf(store, checkout, name, context.now()) });
    }
  }
  return [...watches.values()];
}

function progressOf(store: Store, { root }: Checkout, name: string, now: number) {
  const row = store.get<{ looked_at: number; paths: string; switches: string; on_since: number }>(
    "SELECT * FROM watches WHERE root = ? AND assistant = ?",
    ...[root, name],
  );
  return {
    // A time ahead is from before the clock was set back.
    lookedAt: row && row.looked_at <= now ? row.looked_at : 0,
    paths: JSON.parse(row?.paths ?? "[]") as string[],
    switches: JSON.parse(row?.switches ?? "[]") as string[],
    onSince: Math.min(row?.on_since ?? 0, now),
  };
}

export function saveWatch(store: Store, { checkout, name, lookedAt, paths, switches, onSince }: Watch): void {
  store.run(
    `INSERT INTO watches VALUES (?1, ?2, ?3, ?4, ?5, ?6)
     ON CONFLICT DO UPDATE SET looked_at = ?3, paths = ?4, switches = ?5, on_since = ?6`,
    ...[checkout.root, name, lookedAt, JSON.stringify(paths), JSON.stringify(switches), onSince],
  );
}

/**
 * From when the hooks, as they now are, are known to have fired. A later session that sent nothing was most likely told
 * not to, by a flag that leaves no trace.
 */
export function workingSince(store: Store, { name, checkout, receipt, hookFiles }: Watch): number {
  const first = `SELECT started_at FROM sessions INDEXED BY sessions_by_activity
    WHERE active_at >= ? AND assistant = ? AND origin = 'hook' AND (? OR EXISTS (
      SELECT 1 FROM visits JOIN checkouts ON checkouts.id = checkout_id WHERE session_id = sessions.id AND root = ?))
    ORDER BY active_at LIMIT 1`;
  const installedAt = Math.max(0, ...hookFiles.map(changedAt));
  return store.column<number>(first, installedAt, name, receipt.scope === USER, checkout.root)[0] ?? Infinity;
}

/** The time of the assistant's last event in the checkout. */
export const heardAt = (store: Store, { name, checkout }: Watch): number =>
  store.column<number>(
    `SELECT sessions.active_at FROM visits CROSS JOIN sessions ON sessions.id = session_id
     WHERE checkout_id = (SELECT id FROM checkouts WHERE root = ?) AND assistant = ? AND origin = 'hook'
     ORDER BY visits.active_at DESC LIMIT 1`,
    ...[checkout.root, name],
  )[0] ?? 0;

/** Whether a look could find a session to take in or, with `orToReport`, one to tell the user of. */
export function mayHaveMissed(store: Store, watch: Watch, orToReport: boolean): boolean {
  const { lookedAt, paths } = watch;
  const changedSince = (time: number) => paths.some((path) => changedAt(path) > time);
  if (lookedAt < (watch.receipt.since[watch.name] ?? 0)) return true;
  if (!changedSince(lookedAt - FILE_CLOCK_MS)) return false;
  return lookedAt < workingSince(store, watch) || (orToReport && changedSince(heardAt(store, watch)));
}
