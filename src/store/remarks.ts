/** Writes `remarks`, the assistant's words within a turn. What it writes is redacted. */

import type { Item, Remark } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import { forgottenOf } from "./forgotten.ts";
import { alreadyRedacted, clearReply, storedText } from "./prompts.ts";
import type { PromptRow } from "./rows.ts";
import { unindex } from "./search-entries.ts";
import { clearTitles, setContinues } from "./sessions.ts";
import type { Store } from "./store.ts";

export const MAX_CHARACTERS = { step: 600, task: 600, plan: 64_000 };

interface NewRemark extends Required<Remark> {
  promptId: number;
  /** The prompt of an earlier turn from which the words were taken up. */
  sourceId?: number;
}

const remarkAt = (store: Store, promptId: number, kind: Remark["kind"], at: number): string | undefined =>
  store.column<string>(
    "SELECT text FROM remarks WHERE prompt_id = ? AND kind = ? AND at <= ? ORDER BY at DESC LIMIT 1",
    ...[promptId, kind, at],
  )[0];

/** Words that only repeat the turn's last of their kind are left out. */
export function addRemark(store: Store, redact: Redact, { promptId, at, kind, text, sourceId }: NewRemark): void {
  const stored = storedText(redact, text, MAX_CHARACTERS[kind]);
  // As one INSERT ... SELECT, this would build a temporary table for each remark.
  if (stored === remarkAt(store, promptId, kind, at)) return;
  store.run(
    "INSERT OR IGNORE INTO remarks (prompt_id, at, kind, text, source_id) VALUES (?, ?, ?, ?, ?)",
    ...[promptId, at, kind, stored, sourceId === promptId ? undefined : sourceId],
  );
}

/**
 * A step holds for the edits after it, but subagents work side by side and are read one after another. This makes the
 * words hold from their time on, and repeats at the next edit those that they come between.
 */
export function addSideStep(store: Store, redact: Redact, step: NewRemark): void {
  const { promptId, at } = step;
  const steps = "FROM remarks WHERE prompt_id = ?1 AND kind = 'step'";
  const holding = remarkAt(store, promptId, "step", at);
  if (holding === storedText(redact, step.text, MAX_CHARACTERS.step)) return;
  store.run(`DELETE ${steps} AND at = ?2`, promptId, at);
  addRemark(store, redact, step);
  const [next] = store.column<number | null>(
    `SELECT min(at) FROM edits WHERE prompt_id = ?1 AND at > ?2
       AND NOT EXISTS (SELECT 1 ${steps} AND remarks.at > ?2 AND remarks.at <= edits.at)`,
    ...[promptId, at],
  );
  if (holding && next) addRemark(store, alreadyRedacted, { ...step, text: holding, at: next });
}

const lastTurn = (columns: string, key: string, at: string) =>
  `SELECT ${columns} FROM prompts WHERE session_id = (SELECT id FROM sessions WHERE key = ${key})
   AND at <= ${at} AND joins IS NULL ORDER BY at DESC LIMIT 1`;

/** The turn that made a plan which a session handed over at a time. */
export function planningTurn(store: Store, sessionKey: string, at: number): PromptRow | "forgotten" | undefined {
  const last = store.get<PromptRow>(lastTurn("*", "?", "?"), sessionKey, at);
  return forgottenOf(store, sessionKey).some((each) => each.at >= (last?.at ?? 0)) ? "forgotten" : last;
}

/** Keeps the plan that a prompt hands over, and joins its session to the one that made the plan. */
export function addOpeningPlan(
  store: Store,
  redact: Redact,
  { id, session_id, at }: PromptRow,
  { plan, planFrom }: Pick<Item, "plan" | "planFrom">,
): void {
  if (!plan) return;
  const source = planFrom ? planningTurn(store, planFrom, at) : undefined;
  if (planFrom) setContinues(store, session_id, planFrom);
  if (source !== "forgotten")
    addRemark(store, redact, { kind: "plan", text: plan, promptId: id, at, sourceId: source?.id });
}

/** Gives their source to the plans that a session handed to others which were read before it. */
export const claimPlans = (store: Store, sessionKey: string) =>
  store.run(
    `UPDATE remarks SET source_id = (${lastTurn("id", "?1", "remarks.at")})
     WHERE kind = 'plan' AND source_id IS NULL AND (prompt_id, at) IN (
       SELECT prompts.id, at FROM sessions JOIN prompts ON session_id = sessions.id WHERE continues = ?1)`,
    sessionKey,
  );

/** Removes what assistants said in answer to briefs that may have quoted a forgotten turn. */
export function dropAnswersToForgotten(store: Store): void {
  for (const prompt of store.all<PromptRow>("SELECT * FROM prompts WHERE id IN (SELECT id FROM forgotten_briefs)")) {
    unindex(store, prompt);
    clearTitles(store, prompt.session_id);
    store.run("DELETE FROM remarks WHERE ? IN (prompt_id, source_id)", prompt.id);
    clearReply(store, prompt.id);
  }
}
