import { remarksOf } from "../conversation/whole-turns.ts";
import { isTyped } from "../model/hand-off.ts";
import { visitedCheckouts } from "../store/checkouts.ts";
import { countPrompts } from "../store/daily-totals.ts";
import { promptById } from "../store/prompts.ts";
import type { PromptRow } from "../store/rows.ts";
import { entryId } from "../store/search-entries.ts";
import type { Store } from "../store/store.ts";
import { writeInSteps } from "../store/write-in-steps.ts";
import { DAY } from "../text/format.ts";
import { indexedText } from "./words.ts";

/** Of a longer prompt or reply, only the two ends are indexed, so that no transaction takes long. */
const MAX_INDEXED_CHARACTERS = 200_000;

/** The words of the `scope` column, which let the index itself filter by checkout and by assistant. */
export const checkoutTag = (id: number): string => `checkout${id}`;
export const assistantTag = (name: string): string => `assistant${name}`;

export const pathsOf = (store: Store, promptId: number): string[] =>
  store.column("SELECT DISTINCT path FROM edits WHERE prompt_id = ?", promptId);

/** Brings the index and the counts of prompts up to date. */
export function catchUp(store: Store): void {
  const stale = store.all<{ id: number; session: number; assistant: string }>(
    `SELECT prompts.id, session_id AS session, assistant
     FROM stale_prompts CROSS JOIN prompts ON prompts.id = prompt_id JOIN sessions ON sessions.id = session_id
     ORDER BY at / ${DAY}, prompts.id`,
  );
  writeInSteps(store, [...new Set(stale.map(({ session }) => session))], (session) => countPrompts(store, session));
  writeInSteps(store, stale, ({ id, assistant }) => {
    if (store.run("DELETE FROM stale_prompts WHERE prompt_id = ?", id)) index(store, id, assistant);
  });
}

function index(store: Store, id: number, assistant: string): void {
  const { session_id, at, text, reply } = promptById(store, id) as PromptRow;
  const scope = [assistantTag(assistant), ...visitedCheckouts(store, session_id).map(checkoutTag)].join(" ");
  const said = [...remarksOf(store, id).map((remark) => remark.text), reply ?? ""].join("\n");
  const columns = [isTyped({ text }) ? text : "", said, pathsOf(store, id).join("\n")].map((column) =>
    indexedText(ends(column)),
  );
  const row = [entryId(at, id), scope, ...columns];
  store.run("REPLACE INTO search_index (rowid, scope, prompt, reply, paths) VALUES (?, ?, ?, ?, ?)", ...row);
  store.run("REPLACE INTO prompt_index (rowid, scope, prompt) VALUES (?, ?, ?)", ...row.slice(0, 3));
}

function ends(text: string): string {
  const half = MAX_INDEXED_CHARACTERS / 2;
  return text.length > MAX_INDEXED_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}`.toWellFormed() : text;
}
