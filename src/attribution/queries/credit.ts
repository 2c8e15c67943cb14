/** A line's author as commands show it. The store may know more of a prompt than its note says. */
import type { Title } from "../../model/intent.ts";
import type { PromptRow } from "../../store/rows.ts";
import type { Store } from "../../store/store.ts";
import { excerpt } from "../../text/inert.ts";
import { type Author, EXCERPT_CHARACTERS, type LineEvidence, type Range } from "../notes/note.ts";

export interface Credit {
  session_id: string;
  assistant: string;
  model: string | null;
  /** Null, as is `intent`, when the note withholds it and the session is not in this store. */
  prompt: string | null;
  intent: Title | null;
  evidence: LineEvidence;
}

export function storedPrompt(store: Store, { session, at }: Author): PromptRow | undefined {
  const find = "SELECT * FROM prompts WHERE session_id = (SELECT id FROM sessions WHERE key = ?) AND at = ?";
  return store.get(find, session, at);
}

export function excerptOf(store: Store, author: Author): string | null {
  const text = author.excerpt === null ? storedPrompt(store, author)?.text : undefined;
  return text ? excerpt(text, EXCERPT_CHARACTERS) : author.excerpt;
}

export function creditOf(store: Store, { author, evidence }: Range, intent: Title | null): Credit {
  const { session, assistant, model } = author;
  return { session_id: session, assistant, model, prompt: excerptOf(store, author), intent, evidence };
}
