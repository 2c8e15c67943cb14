import type { Reading, Transcript } from "../assistants/history.ts";
import { isTyped } from "../model/hand-off.ts";
import type { Item } from "../model/item.ts";
import type { Context } from "../system/context.ts";
import { subagentTranscripts } from "./find.ts";

export interface Selection {
  /** What the person typed. */
  user?: boolean;
  /** Also what stands for a hand-off brief, which begins a turn though nobody typed it. */
  briefs?: boolean;
  /** Replies and thinking. */
  assistant?: boolean;
  tools?: boolean;
  subagents?: boolean;
  /** Also the turns that were taken back. */
  rewound?: boolean;
  /** Gives each call the text of its edits, which is slower. */
  edits?: boolean;
  last?: number;
}

/** An item that can be shown. */
export type Entry = Exclude<Item, { type: "usage" }>;

/** The items of a session that a selection asks for, in batches. */
export class Selected implements AsyncIterable<Entry[]> {
  /** The session's own reading comes first, then those of its subagents. */
  readonly readings: { path: string; reading: Reading }[] = [];
  /** Whether items were left out for that reason alone. */
  readonly leftOut = { rewound: false, subagents: false };

  constructor(
    private readonly context: Context,
    private readonly transcript: Transcript,
    private readonly selection: Selection,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Entry[]> {
    const { subagents, last } = this.selection;
    const batches = subagents ? this.#withSubagents() : this.#read(this.transcript);
    if (!last) return yield* batches;
    let kept: Entry[] = [];
    for await (const entries of batches) kept = kept.concat(entries).slice(-last);
    yield kept;
  }

  readonly #matches = (item: Item): item is Entry => {
    const { user, assistant, tools, subagents, rewound } = this.selection;
    const typed = item.type === "prompt" && !item.subagent;
    if (item.type === "usage" || !(typed ? user : item.type === "call" ? tools : assistant)) return false;
    if (typed && !this.selection.briefs && !isTyped(item)) return false;
    const reason =
      item.subagent && !subagents && !this.transcript.subagentOf ? "subagents" : item.rewound && !rewound && "rewound";
    if (reason) this.leftOut[reason] = true;
    return !reason;
  };

  async *#read(transcript: Transcript): AsyncGenerator<Entry[]> {
    const { last: count } = this.selection;
    const last = count ? { count, matches: this.#matches } : undefined;
    const reading = transcript.read({ markRewound: true, wordsOnly: !this.selection.edits, last });
    this.readings.push({ path: transcript.path, reading });
    for await (const items of reading) yield items.filter(this.#matches);
  }

  /** Each subagent's work comes whole, at the time when it began. */
  async *#withSubagents(): AsyncGenerator<Entry[]> {
    const waiting = await subagentTranscripts(this.context, this.transcript);
    for await (const entries of this.#read(this.transcript)) {
      let start = 0;
      for (const [index, { at = 0 }] of entries.entries()) {
        for (let next = waiting[0]; next && (next.startedAt ?? Infinity) < at; next = waiting[0]) {
          yield entries.slice(start, index);
          start = index;
          waiting.shift();
          yield* this.#read(next);
        }
      }
      yield entries.slice(start);
    }
    for (const transcript of waiting) yield* this.#read(transcript);
  }
}
