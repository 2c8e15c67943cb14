/** Takes in what the person said inside calls' results, for a commit that is made before the turn's transcript is read. */

import type { ItemOf } from "../model/item.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import { sessionById } from "../store/find-sessions.ts";
import { forgottenOf } from "../store/forgotten.ts";
import { addPending, addPrompt, promptsOf, storedText } from "../store/prompts.ts";
import type { SpanRow } from "../store/rows.ts";
import { tryTranscript } from "../transcript/find.ts";
import { knownPrompts } from "./known-prompts.ts";

/** It marks nothing as read, and so needs no lock. The reading after the turn knows these rows by their words and times. */
export async function recordReactions({ context, store }: Runtime, span: SpanRow, checkoutId: number): Promise<void> {
  const session = sessionById(store, span.session_id);
  const transcript = await tryTranscript(session?.transcript_path ?? "");
  if (!session || !transcript) return;
  const [from] = store.column<string | null>("SELECT bookmark FROM transcripts WHERE path = ?", transcript.path);
  const found: ItemOf<"prompt">[] = [];
  for await (const items of transcript.read({ from: from ?? undefined, wordsOnly: true }))
    for (const item of items) if (item.type === "prompt" && item.reaction) found.push(item);
  const ofTurn = found.filter(({ at = 0 }) => at >= span.started_at);
  if (ofTurn.length === 0) return;

  const { redact } = new Workspaces(context).at(session.cwd, JSON.parse(session.variables));
  const prompts = ofTurn.map(({ at = 0, text, reaction }) => ({
    at,
    reaction,
    queued: true,
    text: storedText(redact, text),
  }));
  store.transaction(() => {
    const forgotten = forgottenOf(store, session.key);
    // A turn that must stay out has no span, so what was said in it would pass for this one's.
    const until = forgotten.find(({ at }) => at >= span.started_at)?.at ?? Infinity;
    const recognise = knownPrompts(promptsOf(store, session.id), forgotten);
    for (const prompt of prompts.filter((each) => each.at < until && !recognise(each))) {
      const promptId = addPrompt(store, (redacted) => redacted, { ...prompt, sessionId: session.id });
      addPending(store, checkoutId, promptId);
    }
  });
}
