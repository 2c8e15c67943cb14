import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { CheckoutRow } from "./rows.ts";
import type { Store } from "./store.ts";

export const checkoutRow = (store: Store, checkout: Pick<Checkout, "root">): CheckoutRow | undefined =>
  store.get("SELECT * FROM checkouts WHERE root = ?", checkout.root);

/** The id of a checkout's row, which is added if it is new. */
export function ensureCheckout(store: Store, { root, commonDir }: Pick<Checkout, "root" | "commonDir">): number {
  const row = checkoutRow(store, { root });
  if (row?.repository === commonDir) return row.id;
  const upsert = `INSERT INTO checkouts (root, repository) VALUES (?, ?)
    ON CONFLICT (root) DO UPDATE SET repository = excluded.repository RETURNING id`;
  return store.column<number>(upsert, root, commonDir)[0] as number;
}

/** The checkout that a row stands for, or undefined if it has since been removed. */
export function checkoutOnDisk(store: Store, id: number): Checkout | undefined {
  const [root] = store.column<string>("SELECT root FROM checkouts WHERE id = ?", id);
  const checkout = root === undefined ? undefined : findCheckout(root);
  return checkout?.root === root ? checkout : undefined;
}

/** The ids of the checkouts that a session worked in. */
export const visitedCheckouts = (store: Store, sessionId: number): number[] =>
  store.column("SELECT checkout_id FROM visits WHERE session_id = ?", sessionId);
