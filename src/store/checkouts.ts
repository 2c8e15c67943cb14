import { statSync } from "node:fs";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { CheckoutRow } from "./rows.ts";
import type { Store } from "./store.ts";

/** A checkout that has been moved takes its row along, and with it its sessions and all that waits for a commit. */
export function checkoutRow(store: Store, checkout: Checkout): CheckoutRow | undefined {
  const find = () => store.get<CheckoutRow>("SELECT * FROM checkouts WHERE root = ?", checkout.root);
  const row = find();
  if (row) return row;
  const alike = store.all<CheckoutRow>("SELECT * FROM checkouts WHERE identity = ?", identityOf(checkout));
  // A folder can have two paths at once, as when a container mounts it.
  const moved = alike.find(({ id }) => !checkoutOnDisk(store, id));
  if (!moved) return undefined;
  store.transaction(() => {
    const paths = [checkout.commonDir, moved.repository];
    store.run("UPDATE OR IGNORE checkouts SET root = ? WHERE id = ?", checkout.root, moved.id);
    store.run("UPDATE checkouts SET repository = ? WHERE repository = ?", ...paths);
    store.run("UPDATE OR IGNORE branches SET repository = ? WHERE repository = ?", ...paths);
    store.run("UPDATE OR IGNORE repositories SET path = ? WHERE path = ?", ...paths);
  });
  return find();
}

/** An inode alone is used again once its file is deleted. */
function identityOf({ gitDir }: Checkout): string | null {
  const stats = statSync(gitDir, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs ? `${stats.ino} ${stats.birthtimeNs}` : null;
}

/** The id of a checkout's row, which is added if it is new. */
export function ensureCheckout(store: Store, checkout: Checkout): number {
  const [row, identity] = [checkoutRow(store, checkout), identityOf(checkout)];
  if (row?.repository === checkout.commonDir && row.identity === identity) return row.id;
  const upsert = `INSERT INTO checkouts (root, repository, identity) VALUES (?1, ?2, ?3)
    ON CONFLICT (root) DO UPDATE SET repository = ?2, identity = ?3 RETURNING id`;
  return store.column<number>(upsert, checkout.root, checkout.commonDir, identity)[0] as number;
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
