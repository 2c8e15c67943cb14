/** Keeps what `init` asked for true as repositories change. It acts only where `init` or `init --global` was run. */
import type { JobRunner } from "../capture/jobs.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkoutOnDisk, visitedCheckouts } from "../store/checkouts.ts";
import type { Context } from "../system/context.ts";
import { planGitHooks, workTreePieces } from "./install.ts";
import { carryOut, planParts } from "./plan.ts";
import { readReceipt } from "./receipts.ts";

export function mendGitHooks(context: Context, checkout: Checkout): void {
  const plan = planGitHooks(context, checkout);
  if (plan) carryOut(context, plan);
}

/** Gives a new work tree what the repository's others have. */
export function setUpWorkTree(context: Context, checkout: Checkout): void {
  const receipt = readReceipt(context, checkout.commonDir);
  if (!receipt?.assistants.length) return;
  carryOut(context, planParts(receipt, { [checkout.root]: workTreePieces(context, checkout, receipt.assistants) }));
  mendGitHooks(context, checkout);
}

export const mendJob: JobRunner = async ({ context, store }, { session, checkout }) => {
  const ids = checkout === undefined ? visitedCheckouts(store, session ?? 0) : [checkout];
  for (const id of ids) {
    const found = checkoutOnDisk(store, id);
    if (found) mendGitHooks(context, found);
  }
  return undefined;
};
