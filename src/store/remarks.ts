/** Writes `remarks`, the assistant's words within a turn. What it writes is redacted. */

import type { Remark } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import { storedText } from "./prompts.ts";
import type { Store } from "./store.ts";

const MAX_CHARACTERS = { step: 600, task: 600, plan: 64_000 };

interface NewRemark extends Required<Remark> {
  promptId: number;
  /** The prompt of an earlier turn from which the words were taken up. */
  sourceId?: number;
}

/** Words that only repeat the turn's last of their kind are left out. */
export function addRemark(store: Store, redact: Redact, { promptId, at, kind, text, sourceId }: NewRemark): void {
  const stored = storedText(redact, text, MAX_CHARACTERS[kind]);
  const added = store.run(
    `INSERT OR IGNORE INTO remarks (prompt_id, at, kind, text, source_id) SELECT ?1, ?2, ?3, ?4, ?5
     WHERE ?4 IS NOT (SELECT text FROM remarks WHERE prompt_id = ?1 AND at <= ?2 AND kind = ?3 ORDER BY at DESC LIMIT 1)`,
    ...[promptId, at, kind, stored, sourceId === promptId ? undefined : sourceId],
  );
  if (added) store.run("INSERT OR IGNORE INTO stale_prompts VALUES (?)", promptId);
}
