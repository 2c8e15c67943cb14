/** Writes a transcript to the store, for `import` and for the job that follows a live session. */

import { type Finding, RemarkReader } from "../assistants/remarks.ts";
import type { Item } from "../model/item.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import { storedText } from "../store/prompts.ts";
import { markAutomated } from "../store/sessions.ts";
import { hookRecordsOf } from "./hook-records.ts";
import { portable, resolveFrom } from "./paths.ts";
import { type ImportRun, type OpenedSession, progressOf } from "./run.ts";
import { markOf } from "./seen-items.ts";
import { sessionWriter } from "./session-writer.ts";
import { shellEditReader } from "./shell-edits.ts";
import { type Step, turnWriter } from "./turn-writer.ts";

/** Returns how many lines could not be read, or undefined if recording is off where the session ran. */
export async function importTranscript(run: ImportRun, opened: OpenedSession): Promise<number | undefined> {
  const { store, workspaces, seen, batch } = run;
  const { transcript, key, stamp, reread } = opened;
  const { path, assistant, branch, subagentOf } = transcript;
  if (batch.holds(key)) batch.write();
  const row = sessionByKey(store, key);
  const cwd = portable(transcript.cwd ?? row?.cwd ?? "");
  const home = workspaces.folder(cwd);
  const { enabled, trackAllTools } = home.config.settings;
  if (!enabled) return undefined;

  const importing = stamp !== undefined;
  const last = progressOf(store, path);
  // A subagent's file is all one turn, and would otherwise be read again after each of the session's.
  if (!importing && !reread && last?.settled_size === transcript.size) return 0;
  const from = reread || (importing && !last?.stamp) ? undefined : (last?.bookmark ?? undefined);
  const reading = transcript.read({ from });
  const redact = workspaces.redactor(home);
  const hooks = hookRecordsOf(store, row);
  const transcriptPath = subagentOf ? undefined : path;
  const session = sessionWriter(run, { key, assistant, cwd, branch, transcriptPath, home: home.checkout });
  const turns = turnWriter({ ...run, session, opened, reading, hooks, home });

  const shellEdits = shellEditReader();
  const writer = { key, save: () => session.save(importing) };

  /** Does all that is slow before the lock is held, and lets go of the tool's input and output. */
  function prepare(item: Item, findings: Finding[]): Step | undefined {
    const { id, at, model, subagent } = item;
    if (item.type === "thinking" || (item.type === "reply" && subagent)) return undefined;
    if (item.type === "usage") return item;
    if (item.type === "reply") return { ...item, findings };
    if (item.type === "prompt") return subagent ? item : { ...item, findings, text: storedText(redact, item.text) };
    const { call, callKey } = item;
    const folder = item.cwd ?? cwd;
    const isReported = hooks.callKeys.has(callKey ?? "");
    const isInferred = call.edits.length === 0;
    const made = isReported ? call.edits : [...call.edits, ...shellEdits(item, folder)];
    const isTracked = trackAllTools || call.kind === "edit" || !isInferred;
    // A live turn is read again with the next, and its calls must stay out even if the setting has changed by then.
    if (!isTracked && made.length === 0) {
      const untracked = { id, at, model, subagent, findings, callKey, call: { ...call, edits: [] } };
      return importing && findings.length === 0 ? undefined : { ...untracked, type: "untracked", isMarked: !importing };
    }
    const named = isTracked ? call.target : undefined;
    const target = named && call.kind !== "shell" ? resolveFrom(folder, named) : named;
    // A call's result can come in a later reading than the call, so its edits are marked apart.
    const editsMark = made.length ? markOf(`${id} edits`) : undefined;
    const edits = editsMark && !isReported && !seen.has(editsMark) ? workspaces.placeEdits(home, folder, made) : [];
    const step = {
      id,
      at,
      model,
      subagent,
      callKey,
      findings,
      edits,
      editsMark,
      isInferred,
      answered: item.output !== undefined,
    };
    return { ...step, type: "call", call: { ...call, target, edits: [] } };
  }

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
      const step = prepare(item, remarks.read(item));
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

function charactersOf(step: Step): number {
  if (step.type !== "call") return "text" in step ? step.text.length : 0;
  const target = step.call.target?.length ?? 0;
  return step.edits.reduce((sum, { edit }) => sum + (edit.before?.length ?? 0) + (edit.after?.length ?? 0), target);
}
