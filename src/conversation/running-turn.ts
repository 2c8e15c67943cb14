/** Takes in what only a transcript has of a turn, for a commit that is made before the transcript is read. */

import { RemarkReader } from "../assistants/remarks.ts";
import type { Item, ItemOf, Remark } from "../model/item.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import { sessionById } from "../store/find-sessions.ts";
import { forgottenOf } from "../store/forgotten.ts";
import { addPending, addPrompt, alreadyRedacted, promptsOf, storedText } from "../store/prompts.ts";
import { addOpeningPlan, addRemark } from "../store/remarks.ts";
import type { SpanRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { knownPrompts } from "./known-prompts.ts";
import { transcriptOf } from "./session-transcript.ts";

/**
 * Adds what the person said inside calls' results, and the assistant's remarks. It marks nothing as read, and so needs no
 * lock. The reading after the turn knows these rows by their words and times.
 */
export async function recordRunningTurn({ context, store }: Runtime, span: SpanRow, checkoutId: number): Promise<void> {
  const session = sessionById(store, span.session_id);
  const transcript = session && (await transcriptOf(context, session));
  if (!session || !transcript) return;
  const [from] = store.column<string | null>("SELECT bookmark FROM transcripts WHERE path = ?", transcript.path);
  const reactions: ItemOf<"prompt">[] = [];
  let opening: ItemOf<"prompt"> | undefined;
  const remarks = remarkCollector(store, span);
  for await (const items of transcript.read({ from: from ?? undefined, wordsOnly: true })) {
    opening = items.findLast((item): item is ItemOf<"prompt"> => Boolean(item.planFrom)) ?? opening;
    for (const item of items.filter(({ at = 0 }) => at >= span.started_at)) {
      if (item.type === "prompt" && item.reaction) reactions.push(item);
      remarks.read(item);
    }
  }
  if (!opening && reactions.length + remarks.found.size === 0) return;

  const { redact } = new Workspaces(context).at(session.cwd, JSON.parse(session.variables));
  const prompts = reactions.map(({ at = 0, text, reaction }) => ({
    at,
    reaction,
    joins: reaction?.kind,
    queued: true,
    text: storedText(redact, text),
  }));
  store.transaction(() => {
    const forgotten = forgottenOf(store, session.key);
    // A turn that must stay out has no span, so what was said in it would pass for this one's.
    const until = forgotten.find(({ at }) => at >= span.started_at)?.at ?? Infinity;
    const recognise = knownPrompts(promptsOf(store, session.id), forgotten);
    const opened = opening && recognise({ ...opening, text: storedText(redact, opening.text) });
    if (opening && typeof opened === "object") addOpeningPlan(store, redact, opened, opening);
    for (const prompt of prompts.filter((each) => each.at < until && !recognise(each))) {
      const promptId = addPrompt(store, alreadyRedacted, { ...prompt, sessionId: session.id });
      addPending(store, checkoutId, promptId);
    }
    for (const [remark, at] of remarks.found)
      if (span.prompt_id && at < until) addRemark(store, redact, { ...remark, promptId: span.prompt_id, at });
  });
}

/** Finds the remarks that the store lacks, with their times. Words from an earlier turn are not known here. */
function remarkCollector(store: Store, { prompt_id: promptId }: SpanRow) {
  const reader = new RemarkReader();
  const found = new Map<Remark, number>();
  const stored = new Set(store.column<string>("SELECT kind || at FROM remarks WHERE prompt_id = ?", promptId));
  const writing = new Set(store.column("SELECT key FROM calls WHERE prompt_id = ? AND writes NOT NULL", promptId));

  function read(item: Item): void {
    const findings = reader.read(item);
    if (item.type !== "call" || item.subagent) return;
    const { call, callKey, output } = item;
    const edits = call.kind === "edit" ? output !== undefined && !call.failed : writing.has(callKey);
    for (const each of findings) {
      if (each.kind === "draft" || (each.kind === "step" && !edits)) continue;
      const at = each.at ?? item.at ?? 0;
      if (!stored.has(`${each.kind}${at}`)) found.set(each, at);
    }
  }

  return { read, found };
}
