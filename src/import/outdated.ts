/** Brings up to date the sessions that an earlier version's parsers read. A migration lists them in `outdated`. */

import { existsSync } from "node:fs";
import { cleanStoredPrompt, planInStoredPrompt } from "../assistants/stored-prompt.ts";
import { deleteCalls } from "../store/calls.ts";
import { clearUsage, countPrompts } from "../store/daily-totals.ts";
import { deleteEdits } from "../store/edits.ts";
import { alreadyRedacted, deletePrompt, promptsOf, redatePrompt, setPromptText } from "../store/prompts.ts";
import { addOpeningPlan } from "../store/remarks.ts";
import type { PromptRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { writeInSteps } from "../store/write-in-steps.ts";
import { hasSpan } from "./hook-records.ts";
import { portable } from "./paths.ts";
import type { ImportRun, OpenedSession } from "./run.ts";
import { markOf } from "./seen-items.ts";

/** They may be outside the assistants' folders. */
export const outdatedFiles = (store: Store): string[] =>
  store.column<string>("SELECT path FROM transcripts WHERE stamp = 'outdated'").filter(existsSync);

/** Its transcripts are all that the store knows it from, and nothing refers to its prompts. */
const IS_ONLY_IMPORTED = `origin = 'import' AND key NOT IN (SELECT session_key FROM forgotten)
  AND NOT EXISTS (SELECT 1 FROM spans WHERE session_id = sessions.id)
  AND NOT EXISTS (SELECT 1 FROM prompts WHERE session_id = sessions.id
    AND (id IN (SELECT prompt_id FROM carried) OR id IN (SELECT prompt_id FROM pending)))`;

/** The one repository that was given the work in its folder. */
const OWNER = `SELECT iif(count(DISTINCT repository) = 1, repository, NULL) FROM visits JOIN checkouts ON checkouts.id = checkout_id
  WHERE session_id = sessions.id
    AND NOT EXISTS (SELECT 1 FROM edits WHERE session_id = sessions.id AND checkout_id IS NULL AND instr(path, cwd || '/') = 1)`;

/**
 * Call it before `opened` is read. Only what will be read again is taken out. Returns by id the repositories of the
 * sessions that ran elsewhere, since their edits must be adopted again.
 */
export function prepareOutdated({ store, seen, workspaces }: ImportRun, opened: OpenedSession[]): Map<number, string> {
  const sessions = store.all<SessionRow & { isOnlyImported: number; owner: string | null }>(
    `SELECT *, ${IS_ONLY_IMPORTED} AS isOnlyImported, (${OWNER}) AS owner FROM sessions WHERE id IN outdated`,
  );
  const owners = new Map<number, string>();
  if (sessions.length === 0) return owners;
  const sizes = new Map(opened.map(({ transcript }) => [transcript.path, transcript.size]));
  const reread = sessions.filter(({ id, key, cwd, owner }) => {
    const { checkout, config } = workspaces.folder(portable(cwd));
    if (owner && owner !== checkout?.commonDir) owners.set(id, owner);
    const files = store.all<{ path: string; settled_size: number }>(
      "SELECT * FROM transcripts WHERE session_key = ?",
      key,
    );
    const isWhole = files.length > 0 && files.every((file) => (sizes.get(file.path) ?? -1) >= file.settled_size);
    return isWhole && config.settings.enabled;
  });
  const afresh = reread.filter(({ isOnlyImported }) => isOnlyImported);
  const keysOf = (some: SessionRow[]) => some.map(({ key }) => key);
  seen.file();
  store.transaction(() => {
    // Some assistants report their tokens only to hooks.
    const counted = seen.sessionsWithUsage();
    seen.reopen(keysOf(reread), keysOf(afresh));
    for (const { id, key } of reread) {
      store.run("UPDATE transcripts SET bookmark = NULL WHERE session_key = ?", key);
      if (counted.has(markOf(key))) clearUsage(store, id);
    }
  });
  writeInSteps(store, sessions, (session) => {
    if (afresh.includes(session)) {
      for (const prompt of promptsOf(store, session.id)) deletePrompt(store, prompt);
      deleteCalls(store, session.id);
      deleteEdits(store, session.id);
    } else {
      cleanPrompts(store, session, reread.includes(session));
      separatePrompts(store, session);
    }
    countPrompts(store, session.id);
    store.run("DELETE FROM outdated WHERE session_id = ?", session.id);
  });
  return owners;
}

/** A prompt goes if it holds no word of the person's, or doubles one that a hook reported, unless work depends on it. */
function cleanPrompts(store: Store, { id, assistant }: SessionRow, isReread: boolean): void {
  const isUsed = "SELECT 1 FROM edits WHERE prompt_id = ?1 UNION ALL SELECT 1 FROM carried WHERE prompt_id = ?1";
  const prompts = promptsOf(store, id);
  const turns = Map.groupBy(prompts, ({ turn_key, text }) => `${turn_key} ${text}`);
  const isReported = (prompt: PromptRow) => hasSpan(store, prompt.id);
  for (const prompt of prompts) {
    const isDouble =
      prompt.turn_key && !isReported(prompt) && turns.get(`${prompt.turn_key} ${prompt.text}`)?.some(isReported);
    const text = isDouble ? undefined : cleanStoredPrompt(assistant, prompt.text);
    if (text && text !== prompt.text) {
      setPromptText(store, prompt.id, text);
      if (!isReread) addOpeningPlan(store, alreadyRedacted, prompt, planInStoredPrompt(prompt.text, text));
    } else if (!text && !store.get(isUsed, prompt.id)) deletePrompt(store, prompt);
  }
}

/** Notes know a prompt by its time, and an earlier version gave one time to several if the transcript did. */
function separatePrompts(store: Store, { id }: SessionRow): void {
  let last = -Infinity;
  for (const prompt of promptsOf(store, id)) {
    last = Math.max(prompt.at, last + 1);
    if (last !== prompt.at) redatePrompt(store, prompt, last);
  }
}
