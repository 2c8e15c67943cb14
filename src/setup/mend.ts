/** Keeps what `init` asked for true as repositories change. It acts only where `init` or `init --global` was run. */

import { join } from "node:path";
import { SETUPS } from "../assistants/setups.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { mayBeTracked } from "../git/tracked.ts";
import type { Context } from "../system/context.ts";
import { readText } from "../system/files.ts";
import { globalConfigFile } from "./git-hooks.ts";
import { coveringReceipt, planGitHooks, planWorkTree } from "./install.ts";
import { type Piece, withoutPiece } from "./pieces.ts";
import { alone, carryOut, type Plan, planParts } from "./plan.ts";
import { piecesOf, type Receipt, readReceipt, USER } from "./receipts.ts";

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

const UPGRADES: Planner[] = [
  (context) => planUpgrade(context, readReceipt(context, USER)),
  (context, { commonDir }) => planUpgrade(context, readReceipt(context, commonDir)),
];

/** Mends git's hooks and the assistants', and returns the files whose change would call for it again. */
export async function mendAll(context: Context, checkout: Checkout): Promise<string[]> {
  await mend(context, checkout, [planGitHooks, ...UPGRADES]);
  const parts = readReceipt(context, checkout.commonDir)?.parts;
  const hooks = [...(parts?.config ?? []), ...(parts?.folder ?? [])].map(({ path }) => path);
  const gitConfigs = [join(checkout.commonDir, "config"), join(checkout.gitDir, "config.worktree")];
  return [...new Set([...context.self, globalConfigFile(context), ...gitConfigs, ...hooks])];
}

/**
 * Brings the assistants' hooks that an earlier version installed to the form that this one would give them. Each hook
 * keeps its command. One that the user has taken out stays out, and a file that git now tracks stays as it is.
 */
function planUpgrade(context: Context, receipt: Receipt | undefined): Plan | undefined {
  if (!receipt) return undefined;
  const newer = new Map<Piece, Piece>();
  for (const piece of piecesOf(receipt)) {
    const present = presentForm(context, receipt, piece);
    if (present && !isTracked(context, piece.path)) newer.set(piece, present);
  }
  if (newer.size === 0) return undefined;
  const { edits } = planParts({ ...receipt, parts: {} }, { newer: [...newer.values()].filter(isInstalled) });
  const parts = Object.entries(receipt.parts).map(([key, own]) => [key, own.map((each) => newer.get(each) ?? each)]);
  return { receipt: { ...receipt, parts: Object.fromEntries(parts) }, edits };
}

/** Undefined if the piece has that form already, or must not change unasked. */
function presentForm(context: Context, { assistants }: Receipt, piece: Piece): Piece | undefined {
  if (piece.type !== "handler") return undefined;
  const hooks = assistants.map((name) => SETUPS[name](context)).find(({ title }) => title === piece.owner)?.hooks;
  if (!hooks || hooks.trustsEachHook) return undefined;
  const installed = piece.value as { command: string; hooks?: { command: string }[] };
  const value = hooks.entry((installed.hooks?.[0] ?? installed).command, piece.at[1] ?? "");
  return Bun.deepEquals(value, installed) ? undefined : { ...piece, value };
}

function isInstalled(piece: Piece): boolean {
  const text = readText(piece.path);
  return withoutPiece(text, piece) !== text;
}

function isTracked(context: Context, path: string): boolean {
  const checkout = findCheckout(path);
  return checkout !== undefined && mayBeTracked(context, checkout, path);
}
