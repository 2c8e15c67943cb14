/** Takes into our notes what `sync` or a plain `git fetch` has brought. */

import { readTexts } from "../../git/installed/cat-file.ts";
import {
  dropHistory,
  fetchedNotes,
  listNotes,
  markMerged,
  mergedNotesRef,
  NOTES_REF,
} from "../../git/installed/notes.ts";
import { type GitProgram, offline } from "../../git/program.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { Failure } from "../../system/failure.ts";
import { mergeRanges, type Note, parseNote } from "./note.ts";
import type { Notebook } from "./notebook.ts";
import { forgottenTurns, readWithdrawn, withoutWithdrawn } from "./withdrawn.ts";

type Notes = Runtime & { git: GitProgram; notebook: Notebook };

/** Runs no git unless a remote's notes have moved since they were last merged. */
export function mergeNewlyFetched(notes: Notes): void {
  const { refs } = notes.notebook;
  for (const [remote, tip] of fetchedNotes(refs)) {
    const merged = refs.get(mergedNotesRef(remote));
    if (merged === tip) continue;
    const git = offline(notes.git);
    try {
      mergeFetched({ ...notes, git }, remote, tip, listNotes(git, merged));
    } catch (error) {
      // Whatever a remote put in that ref, our own notes still answer. `sync` reports it.
      if (!(error instanceof Failure)) throw error;
    }
  }
}

/**
 * Adds to our notes the lines that only the remote's credit, and drops from them what was withdrawn. Notes that are as
 * in `known` are passed over. Returns how many of ours changed.
 */
export function mergeFetched(notes: Notes, remote: string, tip: string, known = new Map<string, string>()): number {
  const { context, store, git, notebook } = notes;
  const [ours, theirs] = [notebook.blobs(), listNotes(git, tip)];
  const isNew = (commit: string) => ![ours.get(commit), known.get(commit)].includes(theirs.get(commit));
  const texts = readTexts(git, theirs, isNew);

  const remotes = new Map(fetchedNotes(notebook.refs)).set(remote, tip);
  const withdrawn = readWithdrawn(git, [...remotes.values()]);
  const merged = [...remotes.keys()].flatMap((name) => notebook.refs.get(mergedNotesRef(name)) ?? []);
  const hasNewWithdrawals = !Bun.deepEquals(withdrawn, readWithdrawn(git, merged));
  const isForgotten = forgottenTurns(store);

  function merge(commit: string, own?: Note): Note | undefined {
    const other = parseNote(texts.get(commit) ?? "");
    const note = own ?? other;
    const kept = withoutWithdrawn(own?.ranges ?? [], withdrawn);
    const offered = other?.ranges.filter(({ author }) => !isForgotten(author)) ?? [];
    return note && { ...note, ranges: mergeRanges(kept, withoutWithdrawn(offered, withdrawn, kept)) };
  }
  const commits = new Set([...texts.keys(), ...(hasNewWithdrawals ? ours.keys() : [])]);
  const changed = notebook.update([...commits], merge, context.now()).length;
  if (changed > 0) notebook.reopen();
  if (hasNewWithdrawals && notebook.tip) dropHistory(git, NOTES_REF, notebook.tip);
  markMerged(git, remote, tip, hasNewWithdrawals);
  notebook.refresh();
  return changed;
}
