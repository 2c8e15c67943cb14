/** Reads a session as turns: the transcript's where it has them, the store's for the rest, and none that was forgotten. */

import type { Transcript } from "../assistants/history.ts";
import type { ItemOf } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { digestOf, forgottenOf } from "../store/forgotten.ts";
import { promptsOf, storedText } from "../store/prompts.ts";
import type { PromptRow, SessionRow } from "../store/rows.ts";
import { type Entry, Selected, type Selection } from "../transcript/select.ts";
import { knownPrompts } from "./known-prompts.ts";

/** Either a session or a transcript is enough. */
export interface Conversation {
  session?: SessionRow;
  transcript?: Transcript;
  redact: Redact;
}

export interface MergedTurn<Step> {
  at?: number;
  /** Its prompt and last reply, if the store has them. */
  row?: PromptRow;
  /** Its prompt in the transcript, not yet redacted. Work from before any prompt has neither this nor a row. */
  prompt?: ItemOf<"prompt">;
  rewound?: boolean;
  /** What followed the prompt. Absent if only the store has the turn. */
  steps?: Step[];
}

/** `toStep` keeps what the caller needs of each item, since a whole transcript may not fit in memory. */
export async function readConversation<Step>(
  { context, store }: Runtime,
  { session, transcript, redact }: Conversation,
  toStep: (item: Entry) => Step | undefined,
  more: Pick<Selection, "tools" | "subagents" | "edits"> = {},
): Promise<{ turns: MergedTurn<Step>[]; skippedLines: number }> {
  const selected =
    transcript &&
    new Selected(context, transcript, { ...more, user: true, briefs: true, assistant: true, rewound: true });
  // An item that comes again replaces the earlier one.
  const items = new Map<string, MergedTurn<Step> & { step?: Step; callKey?: string }>();
  for await (const batch of selected ?? []) {
    for (const item of batch) {
      const isTyped = item.type === "prompt" && (!item.subagent || transcript?.subagentOf);
      items.set(item.id, {
        at: item.at,
        rewound: item.rewound,
        callKey: item.type === "call" ? item.callKey : undefined,
        ...(isTyped ? { prompt: item } : { step: toStep(item) }),
      });
    }
  }

  const rows = session ? promptsOf(store, session.id) : [];
  const forgotten = forgottenOf(store, session?.key ?? transcript?.sessionKey ?? "");
  const recognise = knownPrompts(rows, forgotten);
  const written: MergedTurn<Step>[] = [];
  let steps: Step[] | undefined;
  let excluded = false;
  const forgottenCalls = new Set<string | undefined>();
  for (const { at, rewound, prompt, step } of items.values()) {
    if (prompt || !steps) {
      const text = storedText(redact, prompt?.text ?? "");
      const match = recognise({ ...prompt, at, text }, prompt ? undefined : "forgotten");
      const row = match === "forgotten" ? undefined : match;
      // What is read may be published, so forgotten words stay out at any time, as does a prompt that joined their turn.
      const digest = digestOf(text);
      excluded =
        !row && Boolean(match || (prompt?.queued && excluded) || forgotten.some((each) => each.digest === digest));
      if (excluded && prompt?.reaction) forgottenCalls.add(prompt.reaction.callKey);
      steps = [];
      if (!excluded) written.push({ at: row?.at ?? at, row, prompt, rewound, steps });
    }
    if (step) steps.push(step);
  }

  // Forgotten words that came inside a call's result are still in that result.
  const quoting = new Set(items.values().flatMap(({ callKey, step }) => (forgottenCalls.has(callKey) ? [step] : [])));
  if (quoting.size) for (const turn of written) turn.steps = turn.steps?.filter((step) => !quoting.has(step));

  // A transcript that was cut short or rewritten lacks turns that the hooks saw.
  const matched = new Set(written.map(({ row }) => row));
  const missing = rows.filter((row) => !matched.has(row)).map((row) => ({ at: row.at, row }));
  const turns = written.flatMap((turn) => {
    const later = missing.findIndex(({ at }) => at >= (turn.at ?? 0));
    return [...missing.splice(0, later < 0 ? Infinity : later), turn];
  });
  const damage = selected?.readings.map(({ reading }) => reading.damage.badLines + reading.damage.longLines) ?? [];
  return { turns: [...turns, ...missing], skippedLines: damage.reduce((sum, lines) => sum + lines, 0) };
}
