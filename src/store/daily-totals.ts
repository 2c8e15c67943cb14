/** Keeps the daily totals that `stats` adds up, so that it never has to read every prompt. */
import type { Usage } from "../model/item.ts";
import { localTime } from "../text/format.ts";
import type { Store } from "./store.ts";

const ASSISTANT = "(SELECT assistant FROM sessions WHERE id = ?1)";

export const dayOf = (at: number): string => localTime(at).slice(0, 10);

export function addUsage(store: Store, sessionId: number, at: number, model: string | undefined, usage: Usage): void {
  store.run(
    `INSERT INTO activity (session_id, day, model, assistant, input, output, cache_read, cache_write)
     VALUES (?1, ?2, ?3, ${ASSISTANT}, ?4, ?5, ?6, ?7)
     ON CONFLICT DO UPDATE SET
       input = input + ?4, output = output + ?5, cache_read = cache_read + ?6, cache_write = cache_write + ?7`,
    ...[sessionId, dayOf(at), model ?? "", usage.input, usage.output, usage.cacheRead, usage.cacheWrite],
  );
}

export const clearUsage = (store: Store, sessionId: number) =>
  store.run(
    "UPDATE activity SET input = 0, output = 0, cache_read = 0, cache_write = 0 WHERE session_id = ?",
    sessionId,
  );

export function countPrompts(store: Store, sessionId: number): void {
  store.run("UPDATE activity SET prompts = 0 WHERE session_id = ?", sessionId);
  const prompts = store.all<{ at: number; model: string }>(
    `SELECT at, coalesce(prompts.model, sessions.model, '') AS model
     FROM prompts JOIN sessions ON sessions.id = session_id WHERE session_id = ?`,
    sessionId,
  );
  for (const group of Map.groupBy(prompts, ({ at, model }) => dayOf(at) + model).values()) {
    const [{ at, model }] = group as [(typeof group)[number]];
    store.run(
      `INSERT INTO activity (session_id, day, model, assistant, prompts) VALUES (?1, ?2, ?3, ${ASSISTANT}, ?4)
       ON CONFLICT DO UPDATE SET prompts = ?4`,
      ...[sessionId, dayOf(at), model, group.length],
    );
  }
  store.run(
    "DELETE FROM activity WHERE session_id = ? AND prompts + input + output + cache_read + cache_write = 0",
    sessionId,
  );
}
