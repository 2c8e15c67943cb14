import { GIT_AI_REF } from "../../git/installed/notes.ts";
import { examinedRow } from "../examine/examined.ts";
import type { Range } from "../notes/note.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";

/**
 * The ranges of each commit that was recorded: those of our note, or else of git-ai's, or none if it was made by hand
 * under our hooks. Our notes are read only for the commits that are `wanted`; the others count as having no ranges.
 */
export async function recordedRanges(workspace: NotesWorkspace, commits: string[], wanted = (_commit: string) => true) {
  const { git, notebook } = workspace;
  const notes = notebook.read(commits.filter(wanted));
  const unnoted = notebook.refs.has(GIT_AI_REF) ? commits.filter((commit) => !notebook.has(commit)) : [];
  const ranges = unnoted.length
    ? (await import("../formats/git-ai.ts")).readGitAiRanges(git, unnoted)
    : new Map<string, Range[]>();
  for (const commit of commits) {
    const note = notes.get(commit);
    const isEmpty = notebook.has(commit) ? !wanted(commit) : examinedRow(workspace, commit)?.state === "seen";
    if (note || isEmpty) ranges.getOrInsert(commit, note?.ranges ?? []);
  }
  return ranges;
}
