import { existsSync } from "node:fs";
import { loadConfig } from "../../config/load.ts";
import { readTexts } from "../../git/installed/cat-file.ts";
import { dropHistory, listNotes, NOTES_REF, REMOTE_NOTES } from "../../git/installed/notes.ts";
import { requireGit, withEnv } from "../../git/program.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { SessionRow } from "../../store/rows.ts";
import { inList } from "../../store/sql.ts";
import { type Note, parseNote, type Range } from "./note.ts";
import { Notebook } from "./notebook.ts";

export interface ForgottenNotes {
  /** How many notes here no longer name it. */
  removed: number;
  /** The commits whose notes name it on a remote, where they stay. */
  shared: string[];
}

/** Takes sessions, or only their prompt of that time, out of the notes of every repository that they worked in. */
export function forgetInNotes(
  { context, store }: Runtime,
  which: SessionRow | SessionRow[],
  promptAt?: number,
): ForgottenNotes {
  const sessions = [which].flat();
  const keys = new Set(sessions.map((session) => session.key));
  const isForgotten = ({ author }: Range) =>
    keys.has(author.session) && (promptAt === undefined || author.at === promptAt);
  const without = (_: string, note?: Note) =>
    note && { ...note, ranges: note.ranges.filter((range) => !isForgotten(range)) };
  const visited = `SELECT path FROM repositories WHERE notes_tip IS NOT NULL AND path IN (
    SELECT repository FROM checkouts WHERE id IN (
      SELECT checkout_id FROM visits WHERE session_id ${inList("?1")}
      UNION SELECT checkout_id FROM edits WHERE session_id ${inList("?1")}))`;
  const repositories = store.column<string>(visited, JSON.stringify(sessions.map((session) => session.id)));

  const forgotten: ForgottenNotes = { removed: 0, shared: [] };
  for (const commonDir of repositories.filter((path) => existsSync(path))) {
    const program = requireGit(context, commonDir, loadConfig(context).settings.gitCommand, "change notes");
    const git = withEnv(program, { GIT_DIR: commonDir });
    const notebook = new Notebook(store, git, commonDir);
    const notes = [...notebook.read(notebook.blobs().keys())];
    const naming = notes.flatMap(([commit, note]) => (note.ranges.some(isForgotten) ? commit : []));
    const changed = notebook.update(naming, without, context.now());
    // An earlier version of a note may name it even if none does now.
    if (notebook.tip) dropHistory(git, NOTES_REF, notebook.tip);
    notebook.refresh();
    forgotten.removed += changed.length;

    for (const [ref, tip] of notebook.refs) {
      if (!ref.startsWith(REMOTE_NOTES) || !ref.endsWith("/convtrack")) continue;
      for (const [commit, text] of readTexts(git, listNotes(git, tip))) {
        if (parseNote(text)?.ranges.some(isForgotten) && !forgotten.shared.includes(commit))
          forgotten.shared.push(commit);
      }
    }
  }
  return forgotten;
}
