/**
 * Keeps forgotten prompts from being copied out of old blocks and notes. Nothing of their text is kept to know them
 * by: of a session in which anything was forgotten, a quote stays only if the store still has its prompt.
 */

import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { createOutwardRedactor } from "../redact/outward.ts";
import type { Store } from "../store/store.ts";
import { HOUR } from "../text/format.ts";
import { idsAgree } from "../text/short-id.ts";
import { type BlockSession, parseBlocks, renderBlock } from "./block.ts";
import { replaceBlocks } from "./message.ts";
import { isQuoteOf, quoteFinder } from "./quotes.ts";

/** A block gives times in its writer's zone, without naming it. */
const ZONES_APART_MS = 26 * HOUR;

/** The quotes of a session that may be repeated. Those of other people's sessions all may. */
export function repeatableQuotes(store: Store, config: Config, session: Omit<BlockSession, "to">): string[] {
  const { id, from, prompts } = session;
  const pattern = `${id.match(/^[a-z\d.:-]*/i)?.[0]}*`;
  const isNamed = (key: string) => idsAgree(key, id) && key.length >= id.length;
  const forgotten = "SELECT DISTINCT session_key FROM forgotten WHERE session_key GLOB ? AND at > ?";
  if (!store.column<string>(forgotten, pattern, from - ZONES_APART_MS).some(isNamed)) return prompts;

  const redact = createOutwardRedactor(redactorFor(config), () => []);
  const stored = store
    .all<{ key: string; text: string }>(
      "SELECT key, text FROM sessions JOIN prompts ON session_id = sessions.id WHERE key GLOB ?",
      pattern,
    )
    .filter(({ key }) => isNamed(key))
    .map(({ text }) => text);
  // A block masks more than the store does, and may have been written under other rules than today's.
  const known = quoteFinder([...stored, ...stored.map(redact)], (text) => text);
  const isKnown = (quote: string) => isQuoteOf(quote, known.find(quote) ?? "");
  return prompts.filter((quote) => isKnown(quote) || isKnown(redact(quote)));
}

/** A commit's message with no forgotten prompt in its blocks. A block that is left with none goes too. */
export const withoutForgotten = (store: Store, config: Config, message: string): string =>
  replaceBlocks(message, (text) => {
    const [block] = parseBlocks(text);
    if (!block) return text;
    const sessions = block.sessions.map((each) => ({ ...each, prompts: repeatableQuotes(store, config, each) }));
    if (Bun.deepEquals(sessions, block.sessions)) return text;
    const left = sessions.filter(({ prompts }) => prompts.length);
    const layout = { ...config.settings, maxPromptLines: Infinity };
    return left.length ? renderBlock({ ...block, sessions: left }, layout) : "";
  });

/** The same for a message that is only shown. The subject of a conversation branch's commit quotes a prompt too. */
export function shownMessage(store: Store, config: Config, message: string): string {
  const kept = withoutForgotten(store, config, message);
  if (kept === message) return message;
  const [subject = "", name = "", title = ""] = kept.match(/^(.+?): (.+)/) ?? [];
  const quotesOf = (text: string) =>
    parseBlocks(text).flatMap(({ sessions }) => sessions.flatMap((each) => each.prompts));
  const isIn = (text: string) => quoteFinder(quotesOf(text), (quote) => quote).find(title) !== undefined;
  return isIn(message) && !isIn(kept) ? `${name}: (forgotten)${kept.slice(subject.length)}` : kept;
}
