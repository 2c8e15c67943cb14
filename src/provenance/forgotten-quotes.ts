/**
 * Keeps forgotten prompts from being copied out of old blocks and notes. Nothing of their text is kept to know them
 * by: of a session in which anything was forgotten, a quote stays only if the store still has its prompt.
 */

import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { Intents } from "../conversation/intents.ts";
import { createOutwardRedactor } from "../redact/outward.ts";
import type { Store } from "../store/store.ts";
import { HOUR } from "../text/format.ts";
import { idsAgree } from "../text/short-id.ts";
import { type BlockSession, parseBlocks, renderBlock } from "./block.ts";
import { replaceBlocks } from "./message.ts";
import { isQuoteOf, partsOf, quoteFinder } from "./quotes.ts";
import { acceptedBy } from "./titled.ts";

/** A block gives times in its writer's zone, without naming it. */
const ZONES_APART_MS = 26 * HOUR;

/** The quotes of a session that may be repeated. Those of other people's sessions all may. */
export function repeatableQuotes(store: Store, config: Config, session: Omit<BlockSession, "to">): string[] {
  const { id, from, prompts } = session;
  const pattern = `${id.match(/^[a-z\d.:-]*/i)?.[0]}*`;
  const isNamed = (key: string) => idsAgree(key, id) && key.length >= id.length;
  const forgotten = "SELECT DISTINCT session_key FROM forgotten WHERE session_key GLOB ? AND at > ?";
  const hasLost = store.column<string>(forgotten, pattern, from - ZONES_APART_MS).some(isNamed);
  // A title may quote another session, such as the one that made a plan.
  const mayQuoteLost = () => prompts.some((line) => partsOf(line).title) && store.get("SELECT 1 FROM forgotten");
  if (!hasLost && !mayQuoteLost()) return prompts;

  const stored = store
    .all<{ key: string; id: number; text: string }>(
      "SELECT key, prompts.id, text FROM sessions JOIN prompts ON session_id = sessions.id WHERE key GLOB ?",
      pattern,
    )
    .filter(({ key }) => isNamed(key));
  if (!hasLost && stored.length === 0) return prompts;

  const redact = createOutwardRedactor(redactorFor(config), () => []);
  // A block masks more than the store does, and may have been written under other rules than today's.
  const testFor = (texts: string[]) => {
    const known = quoteFinder([...texts, ...texts.map(redact)], (text) => text);
    const isKnown = (quote: string) => isQuoteOf(quote, known.find(quote) ?? "");
    return (quote: string) => isKnown(quote) || isKnown(redact(quote));
  };
  const isPrompt = hasLost ? testFor(stored.map(({ text }) => text)) : () => true;
  const intents = new Intents(store);
  const hasTitles = prompts.some((line) => partsOf(line).title);
  const isTitle = testFor(hasTitles ? stored.flatMap((each) => acceptedBy(intents, each)?.title ?? []) : []);
  const isTyped = testFor(stored.flatMap(({ text }) => (partsOf(text).title ? text : [])));
  return prompts.flatMap((line) => {
    const { prompt, title } = partsOf(line);
    if (title !== undefined && isTyped(line)) return line;
    if (!isPrompt(prompt)) return [];
    return title === undefined || isTitle(title) ? line : prompt;
  });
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
    parseBlocks(text)
      .flatMap(({ sessions }) => sessions.flatMap((each) => each.prompts))
      .flatMap((line) => [line, partsOf(line).title ?? line]);
  const isIn = (text: string) => quoteFinder(quotesOf(text), (quote) => quote).find(title) !== undefined;
  return isIn(message) && !isIn(kept) ? `${name}: (forgotten)${kept.slice(subject.length)}` : kept;
}
