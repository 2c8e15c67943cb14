/** Brings the assistants' hooks that an earlier version installed to the form that this one would give them. */
import { SETUPS } from "../assistants/setups.ts";
import { findCheckout } from "../git/checkout.ts";
import { mayBeTracked } from "../git/tracked.ts";
import type { Context } from "../system/context.ts";
import { readText } from "../system/files.ts";
import { type Piece, withoutPiece } from "./pieces.ts";
import { type Plan, planParts } from "./plan.ts";
import { piecesOf, type Receipt } from "./receipts.ts";

/** Each hook keeps its command. One that the user has taken out stays out, and a file that git now tracks stays as it is. */
export function planUpgrade(context: Context, receipt: Receipt | undefined): Plan | undefined {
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
