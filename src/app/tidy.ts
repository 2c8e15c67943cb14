/** Lets go of what has expired. History itself is kept until the user forgets it. */
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../system/files.ts";
import { DAY, HOUR } from "../text/format.ts";
import { enforceCap, readEvent, setAsideFolder } from "../record/inbox.ts";
import { inboxFolder } from "../runtime/post-event.ts";
import { firstReceipt } from "../record/duplicates.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { OPEN_EDIT_MS, PENDING_MS } from "../store/spans.ts";

export function tidy({ context, store }: Runtime): void {
  const now = context.now();
  enforceCap(context);
  // A copy of a file that a session found dirty is needed only while the session may still be summarised.
  store.run(
    `UPDATE bases SET text = NULL WHERE text IS NOT NULL AND session_id NOT IN (SELECT session_id FROM edits WHERE open)
       AND (SELECT ended_at FROM sessions WHERE id = session_id) IS NOT NULL AND NOT EXISTS (
         SELECT 1 FROM jobs WHERE jobs.session_id = bases.session_id)`,
  );
  if (!firstReceipt(store, `tidy:${Math.floor(now / HOUR)}`, now)) return;

  const expired = now - PENDING_MS;
  store.run("UPDATE edits INDEXED BY edits_open SET open = 0 WHERE open AND at < ?", now - OPEN_EDIT_MS);
  store.run(
    `DELETE FROM pending WHERE EXISTS (SELECT 1 FROM prompts WHERE id = prompt_id AND at < ?
       AND session_id NOT IN (SELECT session_id FROM edits INDEXED BY edits_open WHERE open))`,
    expired,
  );
  store.run("DELETE FROM snapshots WHERE checkout_id IN (SELECT id FROM checkouts WHERE scanned_at < ?)", expired);
  store.run("DELETE FROM commits WHERE at < ?", expired);
  store.run("DELETE FROM receipts WHERE at < ?", now - 2 * DAY);
  removeOlder(setAsideFolder(context), expired);
  // What is left of a hook that was killed as it wrote.
  removeOlder(inboxFolder(context), now - HOUR, (name) => readEvent(context, name) === undefined);
}

function removeOlder(folder: string, time: number, isWaste = (_name: string) => true): void {
  for (const name of listFolder(folder)) {
    const path = join(folder, name);
    if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? time) < time && isWaste(name))
      rmSync(path, { force: true });
  }
}
