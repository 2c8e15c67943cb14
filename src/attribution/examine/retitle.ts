import { announce, type JobRunner } from "../../runtime/queue.ts";

const COMMITS_WITH_NEW_REMARKS = `SELECT DISTINCT checkout_id AS checkout, commit_id AS "commit", variables
  FROM edits JOIN sessions ON sessions.id = session_id
  WHERE session_id = ? AND commit_id NOT NULL AND prompt_id IN (SELECT prompt_id FROM remarks WHERE rowid > ?)`;

/**
 * Wraps a job that reads a session's transcript. A commit made in mid-turn got its note before the store had what the
 * assistant said at each edit, so it is attributed again.
 */
export const retitling =
  (follow: JobRunner): JobRunner =>
  async (runtime, subject) => {
    const { store } = runtime;
    const [last] = store.column<number>("SELECT coalesce(max(rowid), 0) FROM remarks");
    const result = await follow(runtime, subject);
    type Row = { checkout: number; commit: string; variables: string };
    for (const row of store.all<Row>(COMMITS_WITH_NEW_REMARKS, subject.session, last))
      announce(store, "commit", { ...row, variables: JSON.parse(row.variables) });
    return result;
  };
