/** A session's conversation: the transcript's where it has it, and otherwise what the hooks recorded. */

import { MARKER, type Redact } from "../redact/redact.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { digestOf, forgottenOf, wording } from "../store/forgotten.ts";
import { promptsOf } from "../store/prompts.ts";
import type { PromptRow, SessionRow } from "../store/rows.ts";
import { tryTranscript } from "../transcript/find.ts";
import type { Transcript } from "../transcript/open.ts";
import { transcriptOfSession } from "../transcript/resolve.ts";

export interface Message {
  role: "human" | "assistant";
  /** Redacted. */
  text: string;
  heldSecret: boolean;
  /** Any of these names it, whether it comes from the store or the transcript. */
  digests: string[];
}

export interface Turn {
  at: number;
  /** Whether the store has its prompt. */
  recorded: boolean;
  messages: Message[];
}

/** A turn as the transcript has it, not yet redacted. */
interface Written {
  id: string;
  at?: number;
  turnKey?: string;
  queued?: boolean;
  rewound?: boolean;
  text: string;
  replies: Map<string, string>;
}

/** A transcript may word a prompt differently from its hook, such as with a file pasted in, but not at another time. */
const SAME_MOMENT_MS = 5000;

export async function transcriptFor({ context }: Runtime, { transcript_path, key, assistant }: SessionRow) {
  const named = transcript_path ? await tryTranscript(transcript_path) : undefined;
  if (named || assistant === "generic") return named;
  const found = await transcriptOfSession(context, key, assistant).catch(() => undefined);
  return found?.sessionKey === key ? found : undefined;
}

export async function turnsOf(
  { store }: Runtime,
  session: SessionRow,
  transcript: Transcript | undefined,
  redact: Redact,
) {
  const prompts = promptsOf(store, session.id);
  const written = transcript ? await readTurns(transcript) : [];
  const twins = pairUp(prompts, written, redact);
  const forgotten = forgottenOf(store, session.key);
  const wasForgotten = ({ at = 0, text }: Written) =>
    forgotten.some((entry) => (entry.digest === null ? at <= entry.at : entry.digest === digestOf(redact(text))));

  // A prompt that the transcript lacks goes after the one before it.
  const paired = new Map([...twins].map(([turn, prompt]) => [prompt, turn]));
  const following = new Map<Written | undefined, Turn[]>();
  let anchor: Written | undefined;
  for (const prompt of prompts) {
    if (paired.has(prompt)) anchor = paired.get(prompt);
    else following.getOrInsert(anchor, []).push(toTurn(redact, prompt.at, prompt));
  }
  const turns = following.get(undefined) ?? [];
  for (const turn of written) {
    const prompt = twins.get(turn);
    if (!prompt && wasForgotten(turn)) continue;
    const joined = !prompt && turn.queued ? turns.at(-1) : undefined;
    const made = toTurn(redact, prompt?.at ?? joined?.at ?? turn.at ?? session.started_at, prompt, turn);
    if (!turn.rewound) turns.push({ ...made, recorded: joined?.recorded ?? made.recorded });
    for (const next of following.get(turn) ?? []) turns.push(next);
  }
  return turns;
}

async function readTurns(transcript: Transcript): Promise<Written[]> {
  const turns = new Map<string, Written>();
  let turn: Written | undefined;
  for await (const items of transcript.read({ markRewound: true })) {
    for (const item of items) {
      if (item.subagent && !transcript.subagentOf) continue;
      if (item.type === "reply") turn?.replies.set(item.id, item.text);
      if (item.type !== "prompt") continue;
      turn = { ...item, replies: turns.get(item.id)?.replies ?? new Map() };
      turns.set(item.id, turn);
    }
  }
  return [...turns.values()];
}

/** Finds each recorded prompt's turn in the transcript, by the surest evidence first. */
function pairUp(prompts: PromptRow[], written: Written[], redact: Redact): Map<Written, PromptRow> {
  const twins = new Map<Written, PromptRow>();
  const paired = new Set<PromptRow>();
  const pair = (turn: Written | undefined, prompt: PromptRow) => turn && paired.add(prompt) && twins.set(turn, prompt);
  const distance = (turn: Written | undefined, prompt: PromptRow) => Math.abs((turn?.at ?? Infinity) - prompt.at);
  const texts = new Map(written.map((turn) => [turn, wording(redact(turn.text))]));
  const evidence = [
    (key: string | undefined, text?: string) => key && `${key} ${text}`,
    (_key: string | undefined, text?: string) => text,
    (key: string | undefined) => key,
  ];
  for (const keyOf of evidence) {
    const turns = Map.groupBy(
      written.filter((turn) => !twins.has(turn)),
      (turn) => keyOf(turn.turnKey, texts.get(turn)),
    );
    const unpaired = prompts.filter((prompt) => !paired.has(prompt));
    for (const [key, alike] of Map.groupBy(unpaired, (row) => keyOf(row.turn_key ?? undefined, wording(row.text)))) {
      const candidates = (key && turns.get(key)) || [];
      // "continue" may have been typed more often than it was recorded. Time then says which were.
      for (let prompt = alike.pop(); prompt; prompt = alike.pop()) {
        const hasSpare = () => candidates.length > alike.length + 1;
        while (hasSpare() && distance(candidates.at(-2), prompt) < distance(candidates.at(-1), prompt))
          candidates.pop();
        pair(candidates.pop(), prompt);
      }
    }
  }
  const slotOf = (at = Number.NaN) => Math.floor(at / SAME_MOMENT_MS);
  const bySlot = Map.groupBy(written, (turn) => slotOf(turn.at));
  for (const prompt of prompts.filter((each) => !paired.has(each))) {
    const near = [-1, 0, 1].flatMap((step) => bySlot.get(slotOf(prompt.at) + step) ?? []);
    const holdsIt = (turn: Written) => !twins.has(turn) && texts.get(turn)?.includes(wording(prompt.text).slice(0, 40));
    pair(near.find(holdsIt), prompt);
  }
  return twins;
}

function toTurn(redact: Redact, at: number, prompt?: PromptRow, turn?: Written): Turn {
  const names = [prompt && `prompt ${prompt.id}`, turn?.id].filter((name) => name !== undefined);
  const message = (role: Message["role"], raw: string, stored: boolean): Message => {
    const text = redact(raw);
    const digests = names.map((name) => Bun.hash(`${name} ${role === "human" ? "" : wording(raw)}`).toString(36));
    return { role, text, digests, heldSecret: text !== raw || (stored && raw.includes(MARKER)) };
  };
  // The hook knew credentials of its own environment, which this process may not.
  const storeKnewMore = prompt?.text.includes(MARKER) && !turn?.text.includes(MARKER);
  const human =
    turn && !storeKnewMore ? message("human", turn.text, false) : message("human", prompt?.text ?? "", true);
  const replies = [...(turn?.replies.values() ?? [])].map((reply) => message("assistant", reply, false));
  if (replies.length === 0 && prompt?.reply) replies.push(message("assistant", prompt.reply, true));
  return { at, recorded: prompt !== undefined, messages: [human, ...replies] };
}
