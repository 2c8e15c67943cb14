import type { Store } from "./store.ts";

/** Notes that a commit has been dealt with. False if it was already. */
export const addCommit = (store: Store, id: string, parent: string | undefined, at: number): boolean =>
  store.run("INSERT OR IGNORE INTO commits (id, parent, at) VALUES (?, ?, ?)", id, parent, at) > 0;

export const hasCommit = (store: Store, id: string): boolean =>
  store.get("SELECT 1 FROM commits WHERE id = ?", id) !== undefined;

/** A commit and as many of its ancestors as we saw being made, which often saves asking git. */
export const knownAncestry = (store: Store, id: string): string[] =>
  store.column(
    `WITH RECURSIVE line (id) AS (SELECT ? UNION SELECT parent FROM commits JOIN line USING (id) WHERE parent IS NOT NULL LIMIT 200)
     SELECT id FROM line`,
    id,
  );
