/**
 * Lets a commit be decided while another process holds the store's write lock. Reading needs no lock, but the turn's
 * last events may still be in the inbox, and taking them in is writing. So they go into a copy in memory.
 */

import type { Checkout } from "../git/checkout.ts";
import { readEvent, waitingEvents } from "../record/inbox.ts";
import { prepareFile } from "../record/inbox-files.ts";
import { withRowKeys } from "../record/row-keys.ts";
import type { Plan } from "../runtime/commit-plan.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import { firstReceipt } from "../store/receipts.ts";
import { deleteSession } from "../store/sessions.ts";
import { inList } from "../store/sql.ts";
import { Store, storePath } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { DAY, HOUR } from "../text/format.ts";

/** Work that was committed may be committed anew after a reset, so a session matters for a while with nothing pending. */
const RECENT_MS = 14 * DAY;

/** `portable` makes a plan that was made from the copy fit for the store, where new rows will get other ids. */
export function copyWithInbox(context: Context, checkout: Checkout, deadline: number) {
  const madeAt = context.now();
  // Read first: an event that leaves the inbox from now on is either in the copy or here.
  const names = waitingEvents(context).sort();
  const events = names.map((name) => ({ name, file: readEvent(context, name) }));
  const store = new Store(context, 0, "memory");
  copyRows(context, store, checkout, names);
  const lastId = (table: string) => store.column<number | null>(`SELECT max(id) FROM ${table}`)[0] ?? 0;
  const copied = { session: lastId("sessions"), prompt: lastId("prompts"), edit: lastId("edits") };

  const workspaces = new Workspaces(context);
  for (const { name, file } of events) {
    if (context.now() > deadline) throw new Failure("the inbox could not be read in time");
    if (file === undefined || !firstReceipt(store, name, madeAt)) continue;
    try {
      store.transaction(prepareFile({ context, store }, workspaces, file).write);
    } catch {
      // The real drain sets this event aside, and says why.
    }
  }
  // A session that came without an id has just been given one by chance, which would match nothing later.
  const generic = "SELECT key FROM sessions WHERE id > ? AND origin = 'generic'";
  for (const key of store.column<string>(generic, copied.session)) {
    if (!events.some(({ file }) => file?.includes(key))) deleteSession(store, key);
  }
  return { store, portable: (plan: Plan) => withRowKeys(store, plan, copied, madeAt) };
}

/** Copies the sessions that may bear on a commit in this checkout, with all that hangs on them. */
function copyRows(context: Context, store: Store, { root }: Checkout, eventNames: string[]): void {
  const here = "checkout_id IN (SELECT id FROM checkouts WHERE root = ?1)";
  const copy = (table: string, where: string, ...values: (string | number)[]) =>
    store.run(`INSERT OR IGNORE INTO main.${table} SELECT * FROM stored.${table} WHERE ${where}`, ...values);
  const tablesWith = (column: string) =>
    store.column<string>(
      `SELECT tables.name FROM main.sqlite_schema AS tables, pragma_table_info(tables.name, 'main') AS columns
       WHERE tables.type = 'table' AND columns.name = ?`,
      column,
    );
  const [ofSession, ofPrompt] = [tablesWith("session_id"), tablesWith("prompt_id")];

  store.run("PRAGMA foreign_keys = OFF");
  store.run("ATTACH ? AS stored", storePath(context));
  // `transaction` would ask for the write lock. This one only holds the store still.
  store.run("BEGIN DEFERRED");
  copy("checkouts", "true");
  copy("commits", "true");
  copy("snapshots", here, root);
  copy("receipts", `at > ? OR digest ${inList()}`, context.now() - HOUR, JSON.stringify(eventNames));
  copy(
    "sessions",
    `id IN (SELECT id FROM stored.sessions WHERE ended_at IS NULL
       UNION SELECT session_id FROM stored.visits WHERE ${here} AND active_at > ?2
       UNION SELECT session_id FROM stored.edits WHERE ${here} AND open)`,
    ...[root, context.now() - RECENT_MS],
  );
  for (const table of ofSession) copy(table, "session_id IN (SELECT id FROM main.sessions)");
  for (const table of ofPrompt.filter((name) => !ofSession.includes(name)))
    copy(table, "prompt_id IN (SELECT id FROM main.prompts)");
  store.run("COMMIT");
  store.run("DETACH stored");
  store.run("PRAGMA foreign_keys = ON");
}
