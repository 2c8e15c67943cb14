/** Decides, item by item, whose turn a transcript is in and what of it the store lacks. */

import { existsSync } from "node:fs";
import { stemOf } from "../assistants/folders.ts";
import { holdsBrief } from "../assistants/hand-off.ts";
import { type Reading, UNKNOWN_SESSION } from "../assistants/history.ts";
import { onlyLooks } from "../assistants/profiles.ts";
import { closingReply } from "../conversation/closing-reply.ts";
import { knownPrompts } from "../conversation/known-prompts.ts";
import type { Call } from "../model/call.ts";
import type { Item, ItemOf } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import type { EventWorkspace, PlacedEdit } from "../runtime/workspaces.ts";
import { addCall } from "../store/calls.ts";
import { addEdit } from "../store/edits.ts";
import { sessionById, sessionByKey } from "../store/find-sessions.ts";
import { forgottenOf } from "../store/forgotten.ts";
import {
  addPending,
  addPendingWhereEdited,
  addPrompt,
  setJoins,
  setPromptModel,
  setReply,
  storedText,
} from "../store/prompts.ts";
import { claimPlans } from "../store/remarks.ts";
import type { PromptRow } from "../store/rows.ts";
import { setContinues, setSessionModel, setSessionTitle } from "../store/sessions.ts";
import { type EarlierWork, earlierWork } from "./earlier-work.ts";
import {
  addTranscriptEdit,
  type HookRecords,
  hasSpan,
  hookSawEdit,
  isAmong,
  LOOKING_CALL,
  lastTurnEnd,
  MISSED_CALL,
  type ReportedCall,
  reportedCalls,
  spanAt,
} from "./hook-records.ts";
import { type Remarked, remarkWriter } from "./remark-writer.ts";
import type { ImportRun, OpenedSession } from "./run.ts";
import { markOf } from "./seen-items.ts";
import type { sessionWriter } from "./session-writer.ts";

type StepMeta = Pick<Item, "model"> & Remarked;

interface CallStep extends StepMeta {
  type: "call";
  call: Call;
  callKey?: string;
  edits: PlacedEdit[];
  editsMark?: number;
  /** Its edits were read from a shell command. */
  isInferred: boolean;
  /** Its result is on record. */
  answered: boolean;
}

/** An item that is ready to write: a prompt's text and a call's edits are redacted. */
export type Step =
  | (ItemOf<"prompt" | "reply" | "usage"> & Remarked)
  | CallStep
  /** A call that is not kept. `isMarked` keeps it out of later readings too. */
  | (StepMeta & { type: "untracked"; isMarked: boolean });

interface TurnWriting extends ImportRun {
  session: ReturnType<typeof sessionWriter>;
  opened: OpenedSession;
  reading: Reading;
  hooks: HookRecords;
  home: EventWorkspace;
}

/** A turn that is `excluded` stays out for good, in forks too. One that is `skipped` is left for a later reading. */
type Turn = RunningTurn | "excluded" | "skipped";

interface RunningTurn {
  promptId?: number;
  startedAt: number;
  /** Hooks recorded it. */
  live: boolean;
  replies: string[];
  /** How many of them came before its last edit. */
  repliesBeforeEdit?: number;
  model?: string;
  reported?: ReportedCall[];
  earlier?: EarlierWork;
}

/** By this long after a prompt was typed, its hook has been heard from, if it had one. */
const HOOK_WAIT_MS = 5000;

const MAX_TITLE_CHARACTERS = 200;

const alreadyRedacted: Redact = (text) => text;

export function turnWriter(writing: TurnWriting) {
  const { context, store, seen, tally, session, opened, reading, hooks, home } = writing;
  const [redact, importing] = [writing.workspaces.redactor(home), opened.stamp !== undefined];
  const owner = markOf(opened.key);
  const forgotten = forgottenOf(store, opened.key);
  let recognise: ReturnType<typeof knownPrompts> | undefined;
  let turn: Turn | undefined;
  let clock = opened.transcript.startedAt ?? opened.createdAt;
  let complete = true;
  let hasGap = false;
  /** The session that has the last of the turns which this one began with a copy of. */
  let copiedFrom: number | undefined;
  const remarks = remarkWriter(writing, redact, owner, session.id);
  const turnsOverAt = hooks.since === Infinity ? 0 : lastTurnEnd(store, session.id());

  const promptRow = (id: number | null | undefined) => store.get<PromptRow>("SELECT * FROM prompts WHERE id = ?", id);

  const turnOf = ({ id, at }: PromptRow): RunningTurn => ({
    promptId: id,
    startedAt: at,
    live: at >= hooks.since && hasSpan(store, id),
    replies: [],
  });

  const spanAtClock = () => (clock >= hooks.since ? spanAt(store, session.id(), clock) : undefined);

  function known(): ReturnType<typeof knownPrompts> {
    const rows = `SELECT *, EXISTS (SELECT 1 FROM seen_items WHERE prompt_id = prompts.id) AS claimed FROM prompts
      WHERE session_id = ? AND (? OR NOT claimed)`;
    // A file that is read from its start may be another form of one that was read before, with other ids.
    recognise ??= knownPrompts(store.all(rows, session.id(), !reading.partial), forgotten);
    return recognise;
  }

  /** A copied turn counts only if the session that it came from is unknown, and cannot be read either. */
  const hasOriginal = ({ copyOf }: Item) =>
    copyOf && (existsSync(copyOf) || sessionByKey(store, stemOf(copyOf)) || forgottenOf(store, stemOf(copyOf)).length);

  /** The turn that a prompt begins, or undefined if it only joins the one that is running. */
  function turnOfPrompt(item: ItemOf<"prompt">): Turn | undefined {
    const mark = markOf(item.id);
    const joins = item.queued && turn !== undefined;
    const begins = (next: Turn) => (joins ? undefined : next);
    const joinsAs = item.reaction?.kind ?? (joins ? "correction" : undefined);
    const importedAs = seen.promptOf(mark);
    const wasImported = importedAs !== undefined || seen.has(mark);
    const row = importedAs === undefined ? undefined : promptRow(importedAs);
    const match = known()(item, wasImported ? (row ?? "forgotten") : undefined);
    if (row && row.session_id !== session.id()) copiedFrom = row.session_id;
    if (row && joinsAs) setJoins(store, row.id, joinsAs);
    if (row) return begins(turnOf(row));
    if (match === "forgotten" || match?.claimed || wasImported || hasOriginal(item) || (joins && turn === "excluded")) {
      if (!wasImported) seen.add(mark, owner);
      return begins("excluded");
    }
    if (match) {
      seen.addPrompt(mark, owner, match.id);
      if (joinsAs) setJoins(store, match.id, joinsAs);
      const next = turnOf(match);
      return begins(next.live ? next : { ...next, earlier: earlierWork(store, match.id) });
    }
    const running = joins && typeof turn === "object" && turn.live ? turn : undefined;
    const hadNoHook = () =>
      hooks.since === Infinity ||
      (!spanAtClock() && (clock < hooks.since || (item.at !== undefined && clock < context.now() - HOOK_WAIT_MS)));
    if (!running && !(importing && hadNoHook())) return begins("skipped");

    const sessionId = session.add(clock);
    // Notes know a prompt by its time, which a transcript may give to the minute, or not at all.
    while (store.get("SELECT 1 FROM prompts WHERE session_id = ? AND at = ?", sessionId, clock)) clock++;
    const promptId = addPrompt(store, alreadyRedacted, {
      ...item,
      sessionId,
      at: clock,
      model: undefined,
      joins: joinsAs,
    });
    seen.addPrompt(mark, owner, promptId);
    if (running && !importing) {
      addPending(store, session.visit(home.checkout), promptId);
      addPendingWhereEdited(store, promptId, running.promptId);
    }
    tally.prompts++;
    return begins({ promptId, startedAt: clock, live: false, replies: [] });
  }

  /** The turn of work that follows no prompt in its own file, as a subagent's does. */
  function turnAtClock(): Turn {
    const latest = "SELECT * FROM prompts WHERE session_id = ? AND at <= ? ORDER BY at DESC, id DESC LIMIT 1";
    const row = store.get<PromptRow>(latest, session.id(), clock);
    const excludes = ({ at, digest }: (typeof forgotten)[number]) =>
      digest === null ? clock <= at || !row : at <= clock && at > (row?.at ?? 0);
    if (forgotten.some(excludes)) return "excluded";
    const span = spanAtClock();
    if (span) return { promptId: span.prompt_id ?? undefined, startedAt: span.started_at, live: true, replies: [] };
    const latestTurn = row ? turnOf(row) : { startedAt: clock, live: clock >= hooks.since, replies: [] };
    return importing && !latestTurn.live ? latestTurn : "skipped";
  }

  /** Gives the turn's prompt its model and its reply. */
  function close(): void {
    const row = typeof turn === "object" && !opened.transcript.subagentOf && promptRow(turn.promptId);
    if (!row || typeof turn !== "object" || row.session_id !== session.id()) return;
    const { model, replies, repliesBeforeEdit } = turn;
    if (model) {
      setPromptModel(store, row.id, model);
      setSessionModel(store, row.session_id, model);
    }
    // A reply that the transcript lacks came from a hook, and is later than any that it has so far.
    const reply = closingReply(replies.slice(repliesBeforeEdit)) ?? replies.at(-1);
    if (reply === undefined || reply === row.reply) return;
    const isStored = (each: string) => `\n${row.reply}`.endsWith(`\n${storedText(redact, each)}`);
    if (row.reply === null || replies.findLast(isStored)) setReply(store, redact, row.id, reply);
  }

  const reportedIn = (open: RunningTurn) =>
    (open.reported ??= reportedCalls(store, session.id() ?? 0, open.promptId, open.startedAt));

  /** Whether a call in a turn that hooks recorded was passed over by their matcher. */
  function isUnreported(call: Call, key: string | undefined, open: RunningTurn): boolean {
    if (!onlyLooks(call.tool) || hooks.callKeys.has(key ?? "")) return false;
    return !isAmong(reportedIn(open), call, key);
  }

  function writeCall(
    { id, at, call, callKey, edits, editsMark, isInferred }: CallStep,
    open: RunningTurn,
    time: number,
  ): void {
    const { promptId, startedAt, earlier } = open;
    const evidence = isInferred ? "inferred" : "exact";
    const wasStored = earlier?.hasCall(call.tool);
    const isNew = seen.add(markOf(id), owner) && !wasStored;
    const unseen = editsMark && seen.add(editsMark, owner) ? edits : [];
    const newEdits = earlier ? unseen.filter(({ edit }) => !earlier.hasEdit(evidence, edit.path)) : unseen;
    const live = open.live || hooks.callKeys.has(callKey ?? "") || spanAtClock() !== undefined;
    // With no time, an edit cannot be told from one whose hook is yet to be heard from.
    const missed = ({ edit }: PlacedEdit) =>
      at !== undefined && !hookSawEdit(store, session.id() ?? 0, startedAt, edit.path, isInferred);
    // A scan has judged the commands that hooks reported, with the files in front of it.
    const wasScanned = () =>
      isInferred && (!callKey || reportedIn(open).some(({ kind, key }) => kind === "shell" && !key));
    const wanted = live && newEdits.length ? (wasScanned() ? [] : newEdits.filter(missed)) : newEdits;
    if (wanted.length === 0 && !(isNew && (!live || isUnreported(call, callKey, open)))) return;

    const work = { sessionId: session.add(clock), promptId, at: time };
    const key = wanted.length ? MISSED_CALL : LOOKING_CALL;
    if (live || isNew) addCall(store, redact, { ...work, key: live ? key : undefined }, call);
    for (const { workspace, edit } of wanted) {
      const placed = { ...work, evidence, checkoutId: session.visit(workspace.checkout) } as const;
      if (live && !importing) addTranscriptEdit(store, placed, edit);
      else addEdit(store, { ...placed, open: false }, edit);
    }
    tally.edits += new Set(wanted.map(({ edit }) => edit.path)).size;
  }

  /** Whether a hook may yet report what the transcript says now. */
  function mustWait(step: Step): boolean {
    // An interrupted turn has no event after its last reads.
    const early =
      step.type === "call" && onlyLooks(step.call.tool)
        ? clock > turnsOverAt && !(step.answered && clock < context.now() - HOOK_WAIT_MS)
        : clock > hooks.until;
    const waits = early && typeof turn === "object" && turn.live;
    if (waits) complete = false;
    return waits;
  }

  function write(step: Step): void {
    clock = step.at ?? clock;
    // It was written before the clock was set back.
    if (clock > context.now() && hooks.until < clock) clock = Math.min(hooks.until, turnsOverAt || Infinity);
    if (step.type === "prompt") {
      if (step.subagent && !opened.transcript.subagentOf) return;
      if (!(step.queued && mustWait(step))) begin(step.subagent ? turnAtClock() : turnOfPrompt(step));
      if (turn === "excluded") remarks.exclude(step);
      else if (typeof turn === "object" && step.findings?.length) remarks.write(step, turn, turn.startedAt);
      return;
    }
    // A command such as /model fires no hook, but a background task may set the assistant to work after it.
    if (!turn || (turn === "skipped" && spanAtClock())) turn = turnAtClock();
    if (turn === "skipped") {
      hasGap ||= step.type === "reply" && !opened.transcript.subagentOf && hooks.since < clock && clock < hooks.until;
      return;
    }
    if (turn === "excluded") {
      remarks.exclude(step);
      if (step.type !== "reply") seen.add(markOf(step.id), owner);
      if (step.type === "call" && step.editsMark) seen.add(step.editsMark, owner);
      return;
    }
    if (!step.subagent) turn.model = step.model ?? turn.model;
    if (step.type === "usage") {
      const added = seen.addUsage(markOf(step.id), owner, step.usage);
      if (added) session.addUsage(clock, step.model, added, turn.promptId);
      return;
    }
    if (step.type === "call" && mustWait(step)) return;
    const time = remarks.write(step, turn, clock);
    if (step.editsMark) turn.repliesBeforeEdit = turn.replies.length;
    if (step.type === "reply") turn.replies.push(step.text);
    else if (step.type === "call") writeCall(step, turn, time);
    else if (step.isMarked) seen.add(markOf(step.id), owner);
  }

  function describeSession(): void {
    const [id, { subagentOf, forkOf }] = [session.id(), opened.transcript];
    if (!id || subagentOf) return;
    const { title, continues } = reading.session ?? {};
    const named = continues ?? (forkOf === UNKNOWN_SESSION ? undefined : forkOf);
    const earlier = named ?? sessionById(store, copiedFrom ?? 0)?.key ?? remarks.planner();
    if (earlier) setContinues(store, id, earlier);
    claimPlans(store, opened.key);
    // Some assistants name a session by how its first prompt begins.
    if (title && !holdsBrief(title) && !remarks.quotesForgotten())
      setSessionTitle(store, id, storedText(redact, title, MAX_TITLE_CHARACTERS));
  }

  function begin(next: Turn | undefined): void {
    if (!next) return;
    close();
    turn = next;
    // The prompt's hook may still be in the inbox.
    if (next === "skipped" && clock > hooks.until) complete = false;
    if (typeof next === "object") clock = Math.max(clock, next.startedAt);
  }

  return {
    write,
    /** Not `complete` if something was left for a later reading to decide. */
    finish(): { complete: boolean; hasGap: boolean } {
      close();
      describeSession();
      return { complete, hasGap };
    },
  };
}
