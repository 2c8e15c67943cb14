import { expect } from "bun:test";
import { Intents } from "../../src/conversation/intents.ts";
import { Store } from "../../src/store/store.ts";
import { ClaudeTranscript, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";

export const RETRY =
  "export function retryPayment(gateway) {\n  return withBackoff(() => gateway.charge(), { timeout: 30 });\n}\n";

/** Imports conversations, and gives the intent of each file's edit. */
export function intentsOf(...plays) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  for (const [index, play] of plays.entries())
    play(new ClaudeTranscript(sandbox, shop.path, { at: MARCH + index * 1e6 }));
  shop.json("import");
  using store = new Store(shop.context());
  const intents = {};
  for (const { path, prompt_id, at } of store.all("SELECT * FROM edits")) {
    intents[path] = new Intents(store).of(prompt_id, at);
    expect(new Intents(store).titleOf(prompt_id, at).title).toBe(intents[path].title);
  }
  return intents;
}

export const titlesOf = (...plays) =>
  Object.fromEntries(Object.entries(intentsOf(...plays)).map(([path, { title }]) => [path, title]));
