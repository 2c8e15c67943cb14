/** Derives intents from what the store holds. */
import { type Intent, MAX_TITLE_CHARACTERS } from "../model/intent.ts";
import type { PromptRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { excerpt } from "../text/inert.ts";

export interface DerivedIntent extends Intent {
  /** The prompt does not say by itself what is wanted: it is a go-ahead, a choice, a command or the like. */
  isBare: boolean;
  /** The ids of the other prompts that are its request or its decisions. */
  behind: number[];
  /** The ids of the prompts whose turns the title quotes. It may be shown only where all of them may. */
  quoted: number[];
}

/** Keeps what it has read, so make one for each query. */
export class Intents {
  constructor(private readonly store: Store) {}

  /** Of the edit that a prompt's turn made at a time or, with no time, of the turn as a whole. */
  of(promptId: number, _editedAt?: number): DerivedIntent | undefined {
    const prompt = this.store.get<PromptRow>("SELECT * FROM prompts WHERE id = ?", promptId);
    if (!prompt) return undefined;
    const parts = { request: null, proposal: null, plan: null, decisions: [], step: null };
    const title = excerpt(prompt.text, MAX_TITLE_CHARACTERS);
    return { ...parts, title, source: "prompt", isBare: false, behind: [], quoted: [promptId] };
  }
}
