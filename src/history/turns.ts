/** Decides, item by item, whose turn a transcript is in and what of it the store lacks. */
import type { Checkout } from "../git/checkout.ts";
import type { Call } from "../model/call.ts";
import type { Item } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import { addCall, addEdit, addPrompt, setReply, storedText } from "../store/record.ts";
import type { PromptRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import type { Reading } from "../transcript/reading.ts";
import { addUsage } from "./activity.ts";
import { forgottenOf } from "./forgotten.ts";
import { addUnhookedEdit, type Hooked, hookSawEdit, joinPending, spanAt, UNHOOKED_CALL } from "./hooked.ts";
import type { Source } from "./intake.ts";
import { knownPrompts } from "./known-prompts.ts";
import type { sessionWriter } from "./session-writer.ts";
import type { PlacedEdit } from "./sites.ts";
import { markOf, takenItems } from "./taken.ts";

type ItemOf<Type> = Extract<Item, { type: Type }>;

interface CallStep extends Pick<Item, "id" | "at" | "model" | "subagent"> {
  type: "call";
  call: Call;
  callKey?: string;
  edits: PlacedEdit[];
  editsMark?: number;
}

/** An item that is ready to write: a prompt's text and a call's edits are redacted. */
export type Step = ItemOf<"prompt" | "reply" | "usage"> | CallStep;

export interface Tally {
  sessions: Set<number>;
  prompts: number;
  edits: number;
}

export const newTally = (): Tally => ({ sessions: new Set(), prompts: 0, edits: 0 });

interface Scene {
  store: Store;
  session: ReturnType<typeof sessionWriter>;
  source: Source;
  reading: Reading;
  hooked: Hooked;
  home?: Checkout;
  redact: Redact;
  importing: boolean;
  tally: Tally;
}

/** A turn that is `barred` stays out for good, in forks too. One that is `skipped` is left for a later reading. */
type Turn = Open | "barred" | "skipped";

interface Open {
  promptId?: number;
  startedAt: number;
  replies: string[];
  model?: string;
}

const open = (promptId: number | undefined, startedAt: number): Open => ({ promptId, startedAt, replies: [] });
const alreadyRedacted: Redact = (text) => text;

export function turnWriter({ store, session, source, reading, hooked, home, redact, importing, tally }: Scene) {
  const taken = takenItems(store, source.key);
  const forgotten = forgottenOf(store, source.key);
  let recognise: ReturnType<typeof knownPrompts> | undefined;
  let turn: Turn | undefined;
  let clock = source.transcript.startedAt ?? source.createdAt;
  let complete = true;

  const promptRow = (id: number | null | undefined) => store.get<PromptRow>("SELECT * FROM prompts WHERE id = ?", id);

  function known(): ReturnType<typeof knownPrompts> {
    const rows = `SELECT *, EXISTS (SELECT 1 FROM taken WHERE prompt_id = prompts.id) AS claimed FROM prompts
      WHERE session_id = ? AND (? OR NOT claimed)`;
    // A file that is read from its start may be another form of one that was read before, with other ids.
    recognise ??= knownPrompts(store.all(rows, session.id(), reading.start === 0), forgotten);
    return recognise;
  }

  /** The turn that a prompt begins, or undefined if it only joins the one that is running. */
  function turnOfPrompt(item: ItemOf<"prompt">): Turn | undefined {
    const mark = markOf(item.id);
    const earlier = taken.find(mark);
    const match = known()(item);
    const joins = item.queued && turn !== undefined;
    if (earlier || match === "forgotten" || match?.claimed) {
      taken.add(mark);
      const row = promptRow(earlier?.prompt_id);
      return joins ? undefined : row ? open(row.id, row.at) : "barred";
    }
    if (match) {
      taken.add(mark, match.id);
      return joins ? undefined : open(match.id, match.at);
    }
    const running = joins ? turn : undefined;
    const live = typeof running === "object" && running.startedAt >= hooked.since;
    if (running === "barred") taken.add(mark);
    if (!live && (running === "barred" || !importing || clock >= hooked.since)) return joins ? undefined : "skipped";

    const sessionId = session.add(clock);
    const promptId = addPrompt(store, alreadyRedacted, {
      sessionId,
      at: clock,
      text: item.text,
      turnKey: item.turnKey,
    });
    taken.add(mark, promptId);
    if (live && !importing) joinPending(store, promptId, running.promptId, session.visit(home));
    tally.sessions.add(sessionId);
    tally.prompts++;
    return joins ? undefined : open(promptId, clock);
  }

  /** The turn of work that follows no prompt in its own file, as a subagent's does. */
  function turnAtClock(): Turn {
    const latest = "SELECT * FROM prompts WHERE session_id = ? AND at <= ? ORDER BY at DESC, id DESC LIMIT 1";
    const row = store.get<PromptRow>(latest, session.id(), clock);
    const bars = ({ at, digest }: (typeof forgotten)[number]) =>
      digest === null ? clock <= at || !row : at <= clock && at > (row?.at ?? 0);
    if (forgotten.some(bars)) return "barred";
    if (clock < hooked.since) return importing ? open(row?.id, row?.at ?? clock) : "skipped";
    const span = spanAt(store, session.id(), clock);
    return span ? open(span.prompt_id ?? undefined, span.started_at) : "skipped";
  }

  /** Gives the turn's prompt its model and its reply. */
  function close(): void {
    const row = typeof turn === "object" && !source.transcript.subagentOf && promptRow(turn.promptId);
    if (!row || typeof turn !== "object" || row.session_id !== session.id()) return;
    const { model, replies } = turn;
    if (model) {
      store.run("UPDATE prompts SET model = ?2 WHERE id = ?1 AND model IS NOT ?2", row.id, model);
      store.run("UPDATE sessions SET model = ? WHERE id = ?", model, row.session_id);
    }
    // A reply that the transcript lacks came from a hook, and is later than any that it has so far.
    const reply = replies.pop();
    if (reply === undefined || reply === row.reply) return;
    const superseded = row.reply === null || replies.some((earlier) => storedText(redact, earlier) === row.reply);
    if (superseded) setReply(store, redact, row.id, reply);
  }

  function writeCall({ id, at, call, callKey, edits, editsMark }: CallStep, { promptId, startedAt }: Open): void {
    const isNew = taken.add(markOf(id));
    const newEdits = editsMark && taken.add(editsMark) ? edits : [];
    const live = Math.max(startedAt, clock) >= hooked.since || hooked.callKeys.has(callKey ?? "");
    // With no time, an edit cannot be told from one whose hook is yet to be heard from.
    const missed = ({ edit }: PlacedEdit) =>
      at !== undefined && !hookSawEdit(store, session.id() ?? 0, startedAt, edit.path);
    const wanted = live ? newEdits.filter(missed) : newEdits;
    if (wanted.length === 0 && (live || !isNew)) return;

    const work = { sessionId: session.add(clock), promptId, at: clock };
    if (live || isNew) addCall(store, redact, { ...work, key: live ? UNHOOKED_CALL : undefined }, call);
    for (const { checkout, edit } of wanted) {
      const placed = { ...work, checkoutId: session.visit(checkout) };
      if (live && !importing) addUnhookedEdit(store, placed, edit);
      else addEdit(store, { ...placed, evidence: "exact", open: false }, edit);
    }
    tally.sessions.add(work.sessionId);
    tally.edits += new Set(wanted.map(({ edit }) => edit.path)).size;
  }

  function write(step: Step): void {
    clock = step.at ?? clock;
    if (clock > hooked.until && step.type === "call") {
      complete = false;
      return;
    }
    if (step.type === "prompt") {
      if (step.subagent && !source.transcript.subagentOf) return;
      if (step.queued && clock > hooked.until) complete = false;
      else begin(step.subagent ? turnAtClock() : turnOfPrompt(step));
      return;
    }
    turn ??= turnAtClock();
    if (turn === "skipped") return;
    if (turn === "barred") {
      if (step.type !== "reply") taken.add(markOf(step.id));
      if (step.type === "call" && step.editsMark) taken.add(step.editsMark);
      return;
    }
    if (!step.subagent) turn.model = step.model ?? turn.model;
    if (step.type === "reply") turn.replies.push(step.text);
    else if (step.type === "call") writeCall(step, turn);
    else {
      const added = taken.addUsage(markOf(step.id), step.usage);
      if (!added) return;
      const sessionId = session.add(clock);
      addUsage(store, sessionId, clock, step.model, added);
      tally.sessions.add(sessionId);
    }
  }

  function begin(next: Turn | undefined): void {
    if (!next) return;
    close();
    turn = next;
    // The prompt's hook may still be in the inbox.
    if (next === "skipped" && clock > hooked.until) complete = false;
    if (typeof next === "object") clock = Math.max(clock, next.startedAt);
  }

  return {
    write,
    /** False if something was left for a later reading to decide. */
    finish(): boolean {
      close();
      return complete;
    },
  };
}
