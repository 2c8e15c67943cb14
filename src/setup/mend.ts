/** Keeps what `init` asked for true as repositories change. It acts only where `init` or `init --global` was run. */
import type { JobRunner } from "../capture/jobs.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkoutOnDisk, visitedCheckouts } from "../store/checkouts.ts";
import type { Context } from "../system/context.ts";
import { coveringReceipt, planGitHooks, planWorkTree } from "./install.ts";
import { alone, carryOut, type Plan } from "./plan.ts";
import { readReceipt, USER } from "./receipts.ts";

type Planner = (context: Context, checkout: Checkout) => Plan | undefined;

async function mend(context: Context, checkout: Checkout, planners: Planner[]): Promise<void> {
  if (!coveringReceipt(context, checkout) && !readReceipt(context, USER)) return;
  await alone(context, () => {
    for (const planner of planners) {
      const plan = planner(context, checkout);
      if (plan) carryOut(context, plan);
    }
  });
}

export const mendGitHooks = (context: Context, checkout: Checkout) => mend(context, checkout, [planGitHooks]);

export const setUpWorkTree = (context: Context, checkout: Checkout) =>
  mend(context, checkout, [planWorkTree, planGitHooks]);

export const mendJob: JobRunner = async ({ context, store }, { session, checkout }) => {
  for (const id of checkout === undefined ? visitedCheckouts(store, session ?? 0) : [checkout]) {
    const found = checkoutOnDisk(store, id);
    if (found) await mendGitHooks(context, found);
  }
  return undefined;
};
