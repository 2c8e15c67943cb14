import type { Store } from "../store/store.ts";

/**
 * What a turn was given by a reading whose items had other ids, as an earlier version's may. Each question is true
 * once for each such row.
 */
export function earlierWork(store: Store, promptId: number) {
  function once(select: string): (name: string) => boolean {
    const rows = Map.groupBy(store.column<string>(select, promptId), (name) => name);
    return (name) => rows.get(name)?.pop() !== undefined;
  }
  const call = once("SELECT tool FROM calls WHERE prompt_id = ?");
  const edit = once("SELECT evidence || ' ' || path FROM edits WHERE prompt_id = ?");
  return { hasCall: call, hasEdit: (evidence: string, path: string) => edit(`${evidence} ${path}`) };
}

export type EarlierWork = ReturnType<typeof earlierWork>;
