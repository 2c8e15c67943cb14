/** The record of which transcript items have been dealt with, so that rereading a file or a fork adds nothing. */
import type { Usage } from "../model/item.ts";
import type { Store } from "../store/store.ts";

/** 53 bits, the most that a number holds exactly. */
export const markOf = (id: string): number => Number(Bun.hash.wyhash(id) >> 11n);

/** Finds the items of any session, and adds them as this one's. */
export function takenItems(store: Store, sessionKey: string) {
  const session = markOf(sessionKey);
  return {
    find: (mark: number) => store.get<{ prompt_id: number | null }>("SELECT prompt_id FROM taken WHERE item = ?", mark),

    /** False if the item had been taken already. */
    add: (mark: number, promptId?: number): boolean =>
      store.run("INSERT OR IGNORE INTO taken (item, session, prompt_id) VALUES (?, ?, ?)", mark, session, promptId) > 0,

    /** Returns the tokens not yet counted. A response, or a session's total, can grow between readings. */
    addUsage(mark: number, usage: Usage): Usage | undefined {
      const values = [mark, session, usage.input, usage.output, usage.cacheRead, usage.cacheWrite];
      if (store.run("INSERT OR IGNORE INTO taken VALUES (?, ?, NULL, ?, ?, ?, ?)", ...values)) return usage;
      const added = store.get<Usage>(
        `SELECT ?3 - input AS input, ?4 - output AS output, ?5 - cache_read AS cacheRead, ?6 - cache_write AS cacheWrite
         FROM taken WHERE item = ?1 AND ?3 + ?4 + ?5 + ?6 > input + output + cache_read + cache_write`,
        ...values,
      );
      if (added) store.run("REPLACE INTO taken VALUES (?, ?, NULL, ?, ?, ?, ?)", ...values);
      return added;
    },
  };
}

/** Lets `import` read these sessions' transcripts afresh. */
export function untake(store: Store, sessionKeys: string[]): void {
  const among = "IN (SELECT value FROM json_each(?))";
  store.run(`DELETE FROM taken WHERE session ${among}`, JSON.stringify(sessionKeys.map(markOf)));
  store.run(`DELETE FROM transcripts WHERE session_key IS NULL OR session_key ${among}`, JSON.stringify(sessionKeys));
}
