/** Writes a transcript to the store, for `import` and for the job that follows a live session. */

import { RemarkReader } from "../assistants/remarks.ts";
import type { Item } from "../model/item.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import { markAutomated } from "../store/sessions.ts";
import { hookRecordsOf } from "./hook-records.ts";
import { portable } from "./paths.ts";
import type { ReadAhead } from "./read-ahead.ts";
import { type ImportRun, type OpenedSession, progressOf } from "./run.ts";
import { markOf } from "./seen-items.ts";
import { sessionWriter } from "./session-writer.ts";
import { charactersOf, stepReader } from "./steps.ts";
import { turnWriter } from "./turn-writer.ts";

/** Returns how many lines could not be read, or undefined if recording is off where the session ran. */
export async function importTranscript(
  run: ImportRun,
  opened: OpenedSession,
  ahead?: ReadAhead,
): Promise<number | undefined> {
  const { store, workspaces, batch } = run;
  const { transcript, key, stamp, reread } = opened;
  const { path, assistant, branch, subagentOf } = transcript;
  if (batch.holds(key)) batch.write();
  const row = sessionByKey(store, key);
  const cwd = portable(transcript.cwd ?? row?.cwd ?? "");
  const home = workspaces.folder(cwd);
  if (!home.config.settings.enabled) return undefined;

  const importing = stamp !== undefined;
  const last = progressOf(store, path);
  // A subagent's file is all one turn, and would otherwise be read again after each of the session's.
  if (!importing && !reread && last?.settled_size === transcript.size) return 0;
  const from = reread || (importing && !last?.stamp) ? undefined : (last?.bookmark ?? undefined);
  const reading = (!from && ahead?.read(transcript)) || transcript.read({ from });
  const hooks = hookRecordsOf(store, row);
  const transcriptPath = subagentOf ? undefined : path;
  const session = sessionWriter(run, { key, assistant, cwd, branch, transcriptPath, home: home.checkout });
  const turns = turnWriter({ ...run, session, opened, reading, hooks, home, importing, owner: markOf(key) });

  const stepOf = stepReader(run, { cwd, home, hooks, importing });
  const writer = { key, save: () => session.save(importing) };

  const remarks = new RemarkReader();
  let knowsTasks = false;

  /** A task may be begun turns after it was listed, and is then named only by its number. */
  async function readTasksBefore({ id }: Item): Promise<void> {
    knowsTasks = true;
    for await (const items of transcript.read({ wordsOnly: true })) {
      for (const item of items) {
        if (item.id === id) return;
        remarks.noteTask(item);
      }
    }
  }

  for await (const items of reading) {
    for (const item of items) {
      if (reading.partial && !knowsTasks && remarks.lacksTask(item)) await readTasksBefore(item);
      const step = stepOf(item, remarks.read(item));
      if (step) batch.add(writer, () => turns.write(step), charactersOf(step));
    }
  }
  batch.add(writer, () => {
    const { complete, hasGap } = turns.finish();
    store.run(
      `INSERT INTO transcripts (path, session_key, branch, stamp, bookmark, settled_size, has_gap)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
       ON CONFLICT DO UPDATE SET session_key = ?2, stamp = ?4, bookmark = ?5, settled_size = ?6, has_gap = ?7 OR (has_gap AND ?8)`,
      ...[path, key, branch, stamp, complete ? reading.bookmark : from, complete ? transcript.size : null],
      ...[hasGap, reading.partial],
    );
    if (transcript.automated && !subagentOf) markAutomated(store, key);
  });
  return reading.damage.badLines + reading.damage.longLines;
}
