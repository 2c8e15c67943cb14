/** Where a prompt is in the search indexes, which must lose it when it is deleted. */
import { DAY } from "../text/format.ts";
import type { PromptRow } from "./rows.ts";
import type { Store } from "./store.ts";
/** An entry's rowid is its prompt's day and then its id, so the index is in order of time however late a prompt came. */
export const IDS_PER_DAY = 2 ** 32;

export const entryId = (at: number, promptId = 0): number => Math.floor(at / DAY) * IDS_PER_DAY + promptId;

export const INDEXES = ["search_index", "prompt_index"] as const;

export function unindex(store: Store, { id, at }: PromptRow): void {
  for (const index of INDEXES) store.run(`DELETE FROM ${index} WHERE rowid = ?`, entryId(at, id));
}
