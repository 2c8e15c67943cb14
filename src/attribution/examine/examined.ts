/** The store's record of which commits have been looked at. `schema/lines.sql` explains the states. */
import { localTime } from "../../text/format.ts";
import type { Note } from "../notes/note.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";

export type State = "seen" | "bare" | "found" | "stale";

export function examinedRow({ store, notebook }: NotesWorkspace, commit: string) {
  const find = "SELECT state, added_lines, superseded FROM examined WHERE repository_id = ? AND commit_id = ?";
  return store.get<{ state: State; added_lines: number; superseded: 0 | 1 }>(find, notebook.repositoryId, commit);
}

export function bareCommits({ store, notebook }: NotesWorkspace): Set<string> {
  const find = "SELECT commit_id FROM examined WHERE repository_id = ? AND state = 'bare'";
  return new Set(store.column<string>(find, notebook.repositoryId));
}

/** Whether a commit has no note, and looking at it might give it one. */
export const needsExamining = (workspace: NotesWorkspace, commit: string): boolean =>
  !workspace.notebook.has(commit) && (examinedRow(workspace, commit)?.state ?? "stale") === "stale";

export function saveRow({ store, notebook }: NotesWorkspace, commit: string, note: Note, state: State): void {
  store.run(
    `INSERT INTO examined (repository_id, commit_id, authored_at, month, added_lines, state) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET state = iif(state IN ('seen', 'bare') AND excluded.state = 'found', state, excluded.state),
       superseded = superseded AND state = 'seen'`,
    ...[notebook.repositoryId, commit, note.authoredAt, localTime(note.authoredAt).slice(0, 7), note.addedLines, state],
  );
}

export function supersede({ store, notebook }: NotesWorkspace, commit: string): void {
  const update = "UPDATE examined SET superseded = 1 WHERE repository_id = ? AND commit_id = ?";
  store.run(update, notebook.repositoryId, commit);
}
