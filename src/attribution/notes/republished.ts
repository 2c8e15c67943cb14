/** convtrack 0.1 knows nothing of withdrawals, and shares its own copy of a prompt again with a commit that it rebases. */

import { fetchedNotes, markMerged } from "../../git/installed/notes.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";
import { mergeFetched } from "./merge-fetched.ts";
import { authorId } from "./note.ts";
import { planTakingBack, takeBack, type Unwanted } from "./take-back.ts";
import { forgottenTurns, readWithdrawn } from "./withdrawn.ts";

/** Repeats this user's `forget --shared`, and no one else's. Returns the commits whose notes had the words again. */
export function takeBackAgain(workspace: NotesWorkspace, remote: string, dryRun = false): string[] {
  const { context, store, git, notebook } = workspace;
  const fetchedTip = () => {
    notebook.refresh();
    return fetchedNotes(notebook.refs).get(remote);
  };
  const tip = store.get("SELECT 1 FROM forgotten") ? fetchedTip() : undefined;
  if (!tip) return [];
  const { turns } = readWithdrawn(git, [tip]);
  if (turns.size === 0) return [];
  const wasForgotten = forgottenTurns(store);
  const unwanted: Unwanted = {
    isForgotten: (turn) => turns.has(authorId(turn)) && wasForgotten(turn),
    isQuoting: () => false,
  };
  const found = planTakingBack(git, tip, unwanted).commits;
  if (dryRun || found.length === 0) return found;

  const outcome = "A teammate has shared again a prompt that you took back. The rest of the sync is done.";
  const commits = takeBack(git, remote, unwanted, context.now(), outcome);
  const cleaned = fetchedTip();
  if (cleaned) {
    mergeFetched(workspace, remote, cleaned);
    markMerged(git, remote, cleaned, true);
  }
  return commits;
}
