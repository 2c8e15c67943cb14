/** The store's record of which commits have been looked at. `schema/lines.sql` explains the states. */
import { localTime } from "../text/format.ts";
import type { Note } from "./notes/note.ts";
import type { Repository } from "./repository.ts";

export type State = "seen" | "bare" | "found" | "stale";

export function examinedRow({ store, notebook }: Repository, commit: string) {
  const find = "SELECT state, added_lines, superseded FROM examined WHERE repository_id = ? AND commit_id = ?";
  return store.get<{ state: State; added_lines: number; superseded: 0 | 1 }>(find, notebook.repositoryId, commit);
}

export const stateOf = (repository: Repository, commit: string): State | undefined =>
  examinedRow(repository, commit)?.state;

/** Whether a commit has no note, and looking at it might give it one. */
export const needsExamining = (repository: Repository, commit: string): boolean =>
  !repository.notebook.has(commit) && (stateOf(repository, commit) ?? "stale") === "stale";

export function saveRow({ store, notebook }: Repository, commit: string, note: Note, state: State): void {
  store.run(
    `INSERT INTO examined (repository_id, commit_id, authored_at, month, added_lines, state) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET state = iif(state IN ('seen', 'bare') AND excluded.state = 'found', state, excluded.state),
       superseded = superseded AND state = 'seen'`,
    ...[notebook.repositoryId, commit, note.authoredAt, localTime(note.authoredAt).slice(0, 7), note.addedLines, state],
  );
}

export function supersede({ store, notebook }: Repository, commit: string): void {
  store.run(
    "UPDATE examined SET superseded = 1 WHERE repository_id = ? AND commit_id = ?",
    notebook.repositoryId,
    commit,
  );
}
