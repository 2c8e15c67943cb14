/** Writes the calls and edits of a transcript that neither a hook nor an earlier reading gave the store. */

import { onlyLooks } from "../assistants/profiles.ts";
import type { Call } from "../model/call.ts";
import type { PlacedEdit } from "../runtime/workspaces.ts";
import { addCall } from "../store/calls.ts";
import { addEdit } from "../store/edits.ts";
import { alreadyRedacted } from "../store/prompts.ts";
import { addTranscriptEdit, hookSawEdit, isAmong, LOOKING_CALL, MISSED_CALL, reportedCalls } from "./hook-records.ts";
import { markOf } from "./seen-items.ts";
import type { CallStep } from "./steps.ts";
import { hookSpanAt, type Position, type RunningTurn, type TurnWriting } from "./turn.ts";

export function callWriter(writing: TurnWriting, position: Position) {
  const { store, seen, tally, session, hooks, importing, owner } = writing;

  const reportedIn = (open: RunningTurn) =>
    (open.reported ??= reportedCalls(store, session.id() ?? 0, open.promptId, open.startedAt));

  /** Whether a call in a turn that hooks recorded was passed over by their matcher. */
  function isUnreported(call: Call, key: string | undefined, open: RunningTurn): boolean {
    if (!onlyLooks(call.tool) || hooks.callKeys.has(key ?? "")) return false;
    return !isAmong(reportedIn(open), call, key);
  }

  /** `time` is the one to give the call and its edits. */
  return (step: CallStep, open: RunningTurn, time: number): void => {
    const { id, at, call, callKey, edits, editsMark, isInferred, commits } = step;
    const { promptId, startedAt, earlier } = open;
    const evidence = isInferred ? "inferred" : "exact";
    const wasStored = earlier?.hasCall(call.tool);
    const isNew = seen.add(markOf(id), owner) && !wasStored;
    const unseen = editsMark && seen.add(editsMark, owner) ? edits : [];
    const newEdits = earlier ? unseen.filter(({ edit }) => !earlier.hasEdit(evidence, edit.path)) : unseen;
    const live = open.live || hooks.callKeys.has(callKey ?? "") || hookSpanAt(writing, position.clock) !== undefined;
    // With no time, an edit cannot be told from one whose hook is yet to be heard from.
    const missed = ({ edit }: PlacedEdit) =>
      at !== undefined && !hookSawEdit(store, session.id() ?? 0, startedAt, edit.path, isInferred);
    // A scan has judged the commands that hooks reported, with the files in front of it.
    const wasScanned = () =>
      isInferred && (!callKey || reportedIn(open).some(({ kind, key }) => kind === "shell" && !key));
    const wanted = live && newEdits.length ? (wasScanned() ? [] : newEdits.filter(missed)) : newEdits;
    if (wanted.length === 0 && !(isNew && (!live || isUnreported(call, callKey, open)))) return;

    const sessionId = session.add(position.clock);
    const key = !live ? undefined : wanted.length ? MISSED_CALL : LOOKING_CALL;
    if (live || isNew) addCall(store, alreadyRedacted, { sessionId, promptId, at: time, key, commits }, call);
    if (wanted.length === 0) return;
    for (const { workspace, edit } of wanted) {
      const checkoutId = session.visit(workspace.checkout);
      const placed = { sessionId, promptId, at: time, evidence, checkoutId, open: false } as const;
      if (live && !importing) addTranscriptEdit(store, placed, edit);
      else addEdit(store, placed, edit);
    }
    tally.edits += new Set(wanted.map(({ edit }) => edit.path)).size;
  };
}
