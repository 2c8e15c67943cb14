/** Finds the attribution of commits that no hook saw: a squash on the server, a pull, or any from before `init`. */
import { describeCommits } from "./commits.ts";
import { editTimes } from "./edits.ts";
import { CLOCK_SKEW, MEMORY } from "./evidence.ts";
import { examine, needsExamining } from "./examine.ts";
import type { Origin } from "./git-blame.ts";
import type { Repository } from "./repository.ts";

/** Examines those of a file's commits that have no note, if anything that is known could explain their lines. */
export async function recover(repository: Repository, origins: Origin[]): Promise<void> {
  const { git, notebook } = repository;
  const times = new Map<string, number[]>();
  const timesAt = (path: string) => [...editTimes(repository, path), ...notebook.timesAt(path)];
  const wanted = origins.flatMap(({ commit, path, authoredAt, committedAt }) => {
    if (!commit || notebook.has(commit) || !needsExamining(repository, commit)) return [];
    const known = times.getOrInsertComputed(path, timesAt);
    return known.some((at) => at >= authoredAt - MEMORY && at <= committedAt + CLOCK_SKEW) ? [commit] : [];
  });
  await examine(repository, describeCommits(git, wanted));
}
