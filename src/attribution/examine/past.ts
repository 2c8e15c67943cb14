import type { Checkout } from "../../git/checkout.ts";
import { allCommitsSince } from "../../git/installed/history.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { inList } from "../../store/sql.ts";
import { CLOCK_SKEW } from "../match/times.ts";
import { IN_REPOSITORY, type NotesWorkspace, openNotes } from "../notes-workspace.ts";
import { type ExamineOptions, examine } from "./examine.ts";
import { needsExamining } from "./examined.ts";

/** Work that was rewritten, or squashed into another commit, counts once. */
export interface PastAttribution {
  commits: number;
  /** Those with at least one credited line. */
  attributedCommits: number;
  addedLines: number;
  aiLines: number;
}

/** Attributes the commits of every branch and tag that were made after `since`, the time of the first imported edit. */
export async function attributePast(
  runtime: Runtime,
  checkout: Checkout,
  { since, onProgress }: { since: number; onProgress?: ExamineOptions["onProgress"] },
): Promise<PastAttribution> {
  const workspace = openNotes(runtime, checkout);
  const { store, git, config, notebook } = workspace;
  const commits = allCommitsSince(git, since - CLOCK_SKEW, config.settings.branchPrefix);

  const { from, last, sum } = unmatchedEdits(workspace);
  const due = commits.filter(
    ({ id, committedAt }) => committedAt >= from - CLOCK_SKEW || needsExamining(workspace, id),
  );
  await examine(workspace, due, { importing: true, onProgress });
  store.run("UPDATE repositories SET matched_edit = ?, matched_sum = ? WHERE id = ?", last, sum, notebook.repositoryId);

  return store.get<PastAttribution>(
    `SELECT count(*) AS commits, count(lines) AS attributedCommits, total(added_lines) AS addedLines, total(lines) AS aiLines
     FROM (SELECT added_lines, sum(lines) AS lines FROM examined LEFT JOIN credits USING (repository_id, commit_id)
       WHERE repository_id = ?1 AND NOT superseded AND commit_id ${inList("?2")} GROUP BY commit_id)`,
    notebook.repositoryId,
    JSON.stringify(commits.map((commit) => commit.id)),
  ) as PastAttribution;
}

/** `from` is the time of the first edit that no earlier import has matched; the rest describes all edits, for the next. */
function unmatchedEdits({ store, checkout }: NotesWorkspace) {
  const { from, last, sum } = store.get<{ from: number | null; last: number; sum: number }>(
    `SELECT iif(total(at) FILTER (WHERE edits.id <= matched_edit) = matched_sum,
         min(at) FILTER (WHERE edits.id > matched_edit), min(at)) AS "from",
       coalesce(max(edits.id), 0) AS last, total(at) AS sum
     FROM repositories JOIN edits ON ${IN_REPOSITORY} WHERE repositories.path = ?1`,
    checkout.commonDir,
  ) ?? { from: null, last: 0, sum: 0 };
  return { from: from ?? Infinity, last, sum };
}
