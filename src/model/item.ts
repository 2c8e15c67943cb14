import type { Call } from "./call.ts";

/** Tokens of one model response. `input` leaves out what the cache supplied or took. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** How the person met a call: by answering its question, or by refusing it, or the plan that it proposed, in words. */
export interface Reaction {
  kind: "answer" | "refusal" | "plan-refusal";
  /** The person's words alone. */
  words: string;
  /** What the assistant asked. */
  question?: string;
}

/** One thing in a transcript. Its text is not yet redacted. */
export type Item = {
  /** The same on every read, and in every file that the item was copied to by a fork. */
  id: string;
  /** Milliseconds since the epoch. */
  at?: number;
  cwd?: string;
  model?: string;
  /** Set on a subagent's work. Its prompts were written by the assistant, not by a person. */
  subagent?: string;
  /** The person took this turn back, though its edits may still be on disk. It may be left unset unless the reader asked. */
  rewound?: boolean;
  /** Set on a prompt that was typed while a turn was running, and joined it. */
  queued?: boolean;
  /** Set on a prompt that the store may know from another form of its session, under a time that was guessed. */
  retold?: boolean;
  /** Set on a prompt that came inside a call's result. It is `queued` too, and no hook reports it. */
  reaction?: Reaction & { callKey: string };
  /** Set on a prompt that hands over an approved plan: its Markdown, and the key of the session that made it. */
  plan?: string;
  planFrom?: string;
  /** Set on a prompt that came with a hand-off brief: the key of the session that the brief tells of. */
  resumes?: string;
  /** Set on a prompt whose turn was copied from another assistant: the path of that one's transcript. */
  copyOf?: string;
} /** A log of prompts may know the `repositories` that a turn worked in, and the `commit` in the first that carried it. */ & (
  | { type: "prompt"; text: string; turnKey?: string; repositories?: string[]; commit?: string }
  | { type: "reply"; text: string }
  | { type: "thinking"; text: string }
  /**
   * A call and its result. `callKey` is the id that hooks report for the same call. While no result is on record,
   * `output` is undefined and the call has no edits, unless the format never records results.
   */
  | { type: "call"; call: Call; callKey?: string; input: unknown; output?: string }
  | { type: "usage"; usage: Usage }
);

export type ItemOf<Type extends Item["type"]> = Extract<Item, { type: Type }>;

/** The assistant's words within a turn. `schema/intents.sql` defines the kinds. */
export interface Remark {
  kind: "step" | "task" | "plan";
  text: string;
  at?: number;
}
