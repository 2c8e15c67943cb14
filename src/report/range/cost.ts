import { costOfWork } from "../../attribution/costs/ledger.ts";
import { openNotes } from "../../attribution/notes-workspace.ts";
import { describeCommits } from "../../git/installed/history.ts";
import { findGit } from "../../git/program.ts";
import type { StoreWorkspace } from "../../runtime/git-workspace.ts";

/** What the work in a review's commits cost. It is null without git. */
export async function reviewCost(workspace: StoreWorkspace, { base, tip }: { base?: string | null; tip: string }) {
  const { context, checkout, config, git } = workspace;
  if (!findGit(context, checkout.root, config.settings.gitCommand)) return { cost: null };
  const notes = openNotes(workspace, checkout, config);
  const ids = (await git.log(tip, { exclude: base ? [base] : [] })).map(({ id }) => id);
  return { cost: await costOfWork(notes, describeCommits(notes.git, ids)) };
}
