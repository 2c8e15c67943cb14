/** Takes out what the receipts list, and whatever else is recognisably ours, as after a repository has been moved. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { SETUP_NAMES } from "../assistants/setups.ts";
import { withdrawConsent } from "../config/consent.ts";
import { loadConfig, staysInside } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import { mayBeTracked } from "../git/tracked.ts";
import type { Context } from "../system/context.ts";
import { realPath } from "../system/files.ts";
import { removeTalk } from "../talk/scaffold.ts";
import { assistantPieces } from "./assistant-pieces.ts";
import { GIT_HOOKS } from "./command-lines.ts";
import { chosenHooksPath, configHooks, forwardingHooks, globalConfigFile, scriptPieces } from "./git-hooks.ts";
import { workTreePieces } from "./install.ts";
import type { Piece } from "./pieces.ts";
import { carryOut, type Edit, planParts } from "./plan.ts";
import { allReceipts, blankReceipt, readReceipt, USER } from "./receipts.ts";
import { exclusions, workTrees } from "./repository.ts";

export interface UninstallOptions {
  /** Also delete the summaries. */
  purge: boolean;
  dryRun: boolean;
}

export interface Removal {
  edits: Edit[];
  /** The files deleted from `.talk/`. */
  talk: string[];
}

function planRemoval(context: Context, scope: string, strays: Piece[]) {
  const receipt = readReceipt(context, scope) ?? blankReceipt(scope);
  return planParts(receipt, Object.fromEntries(Object.keys(receipt.parts).map((key) => [key, undefined])), strays);
}

function straysIn(context: Context, checkout: Checkout): Piece[] {
  const { commonDir, root } = checkout;
  const chosen = chosenHooksPath(context, checkout);
  const inChosen = (chosen ? scriptPieces(context, realPath(resolve(root, chosen)), GIT_HOOKS) : []).filter(
    (piece) => !mayBeTracked(context, checkout, piece.path),
  );
  return [
    ...workTreePieces(context, checkout, SETUP_NAMES),
    ...configHooks(context, join(commonDir, "config"), GIT_HOOKS),
    ...scriptPieces(context, join(commonDir, "hooks"), GIT_HOOKS),
    ...inChosen,
    ...exclusions(
      checkout,
      inChosen.map((piece) => piece.path),
    ),
    ...forwardingHooks(context, checkout, "", GIT_HOOKS),
  ];
}

export function uninstallRepository(
  context: Context,
  commonDir: string,
  options: UninstallOptions,
  known?: Checkout,
): Removal {
  const trees = existsSync(commonDir) ? workTrees(commonDir, known) : [];
  const strays = trees.flatMap((tree) => straysIn(context, tree));
  const checked = planRemoval(context, commonDir, strays);
  const talk = trees.flatMap((tree) => {
    const { settings, sources } = loadConfig(context, tree);
    if (!sources.talkDirectory && !staysInside(tree, settings.talkDirectory)) return [];
    return removeTalk(context, tree, settings, options).flatMap(({ path, text }) => (text === null ? path : []));
  });
  if (options.dryRun) return { edits: checked.edits, talk };
  // `.talk/` has lines in `info/exclude` too, so the first plan only showed that nothing would be refused.
  carryOut(context, planRemoval(context, commonDir, strays));
  withdrawConsent(context, { commonDir } as Checkout);
  return { edits: checked.edits, talk };
}

/** The user's own settings go first, so that no session sets a repository up again meanwhile. */
export function uninstallEverywhere(context: Context, options: UninstallOptions, here?: Checkout): Removal {
  const strays = [
    ...SETUP_NAMES.flatMap((name) => assistantPieces(context, name)),
    ...configHooks(context, globalConfigFile(context), GIT_HOOKS),
  ];
  const plan = planRemoval(context, USER, strays);
  if (!options.dryRun) carryOut(context, plan);
  const scopes = new Set([...allReceipts(context).map((receipt) => receipt.scope), here?.commonDir ?? USER]);
  const removals = [...scopes]
    .filter((scope) => scope !== USER)
    .map((scope) => uninstallRepository(context, scope, options, here));
  return {
    edits: [...plan.edits, ...removals.flatMap((each) => each.edits)],
    talk: removals.flatMap((each) => each.talk),
  };
}
