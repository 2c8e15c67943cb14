import type { JobRunner } from "../capture/jobs.ts";
import { loadConfig } from "../config/load.ts";
import { withEventVariables } from "../config/variables.ts";
import { checkoutOnDisk } from "../store/checkouts.ts";
import { describeCommits } from "./commits.ts";
import { examine } from "./examine.ts";
import { catchUp } from "./recover.ts";
import { openRepository } from "./repository.ts";

/** Writes the notes of a commit, or of all that an amend or a rebase made. */
export const afterCommit: JobRunner = async (runtime, subject) => {
  const { checkout: checkoutId, commit, rewrites = [], variables = {} } = subject;
  const checkout = checkoutId === undefined ? undefined : checkoutOnDisk(runtime.store, checkoutId);
  if (!checkout) return undefined;
  const config = loadConfig({ ...runtime.context, env: withEventVariables(runtime.context.env, variables) }, checkout);
  const repository = openRepository(runtime, checkout, config);

  const predecessors = new Map<string, string[]>(commit ? [[commit, []]] : []);
  for (const [old, rewritten] of rewrites) predecessors.getOrInsert(rewritten, []).push(old);
  const commits = describeCommits(repository.git, [...predecessors.keys()]);
  await catchUp(
    repository,
    commits.flatMap((each) => each.parents),
    new Set(predecessors.keys()),
  );
  await examine(repository, commits, { checkoutId, predecessors });
  return undefined;
};
