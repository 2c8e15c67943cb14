/** The part of prepare-commit-msg that needs the store. */
import { drain } from "../capture/drain.ts";
import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Commit, GitProvider, TreeChange } from "../git/provider.ts";
import { ensureCheckout, followMove } from "../store/checkouts.ts";
import { addVisit } from "../store/record.ts";
import { explainStoreError, Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { log } from "../system/log.ts";
import { type Block, redactedBlockOf } from "./block.ts";
import { pathsOf, type Repository, treeCandidate } from "./candidates.ts";
import { committingSession } from "./occasion.ts";
import type { Plan } from "./plan.ts";
import { selectPrompts, selectRepairs } from "./select.ts";
import { planSettlement } from "./settlement.ts";
import { unscannedActivity } from "./unscanned.ts";

/** How long a commit may wait for the store. Past it the commit goes on without a block, and its prompts stay pending. */
const DEADLINE_MS = 500;

/** The commit that git is making. */
export interface Making {
  git: GitProvider;
  checkout: Checkout;
  head?: string;
  amended?: Commit;
  staged: () => Promise<TreeChange[]>;
  /** Set during a merge, a rebase or the like: when it stopped. */
  stoppedAt?: number;
  startedAt: number;
}

export interface Decision {
  plan?: Plan;
  /** The prompts that the message does not yet have. */
  news?: Block;
}

/** Decides nothing if no session has been here, or if the store cannot be had in time. */
export async function decide(context: Context, config: Config, making: Making): Promise<Decision> {
  const { git, checkout, head, startedAt } = making;
  try {
    const deadline = startedAt + DEADLINE_MS;
    const store = new Store(context, Math.max(deadline - context.now() - 100, 50));
    if (!drain({ context, store }, deadline)) throw new Failure("the inbox could not be drained in time");
    // A session may commit in a repository that none of its events has named.
    const committer = committingSession(context, store, checkout);
    if (committer) addVisit(store, committer.id, ensureCheckout(store, checkout), committer.active_at);
    const row = followMove(store, checkout);
    return row
      ? await choose(
          { context, store, settings: config.settings, git, checkout, row, head },
          config,
          making,
          committer?.id,
        )
      : {};
  } catch (error) {
    log(
      context,
      "error",
      "commit",
      `no prompts were added, and they stay pending: ${messageOf(explainStoreError(context, error))}`,
    );
    return {};
  }
}

async function choose(
  repository: Repository,
  config: Config,
  { amended, staged, stoppedAt }: Making,
  committer?: number,
): Promise<Decision> {
  const { store, row, head } = repository;
  const isUnscanned = unscannedActivity(repository, row).spans.length > 0;
  const told = new Set(
    amended ? store.column<number>("SELECT prompt_id FROM carried WHERE commit_id = ?", amended.id) : [],
  );

  const candidate = async () => ({ ...treeCandidate(repository, await staged()), committer });
  const selection = stoppedAt
    ? await selectRepairs(repository, candidate, row.id, stoppedAt)
    : await selectPrompts(repository, config.settings, await candidate());
  if (!selection) return {};
  const files = await staged();
  const plan: Plan = {
    ...(await planSettlement(repository, selection)),
    parent: amended ? amended.parents[0] : head,
    unscanned: isUnscanned && !stoppedAt ? { base: head, paths: pathsOf(files) } : undefined,
  };
  // Amending with nothing new leaves the block as it was, whatever the batch window would repeat.
  const isNews = !amended || selection.prompts.some(({ id }) => !selection.repeated.has(id));
  const prompts = isNews ? selection.prompts.filter(({ id }) => !told.has(id)) : [];
  if (prompts.length === 0) return { plan };
  return { plan, news: redactedBlockOf(redactorFor(config), prompts, files) };
}
