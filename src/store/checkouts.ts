import { statSync } from "node:fs";
import { sep } from "node:path";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { CheckoutRow } from "./rows.ts";
import type { Store } from "./store.ts";

export const checkoutRow = (store: Store, checkout: Pick<Checkout, "root">): CheckoutRow | undefined =>
  store.get("SELECT * FROM checkouts WHERE root = ?", checkout.root);

/** The id of a checkout's row, which is added if it is new. */
export function ensureCheckout(store: Store, checkout: Checkout): number {
  const row = followMove(store, checkout);
  const identity = identityOf(checkout);
  if (row?.repository === checkout.commonDir && row.identity === identity) return row.id;
  const upsert = `INSERT INTO checkouts (root, repository, identity) VALUES (?1, ?2, ?3)
    ON CONFLICT (root) DO UPDATE SET repository = ?2, identity = ?3 RETURNING id`;
  return store.column<number>(upsert, checkout.root, checkout.commonDir, identity)[0] as number;
}

/** Returns a checkout's row, having brought it along if the checkout or its repository has been moved. */
export function followMove(store: Store, checkout: Checkout): CheckoutRow | undefined {
  const [row, identity] = [checkoutRow(store, checkout), identityOf(checkout)];
  if (!identity || (row && row.identity !== identity) || row?.repository === checkout.commonDir) return row;
  const alike = () => store.all<CheckoutRow>("SELECT * FROM checkouts WHERE identity = ?", identity);
  // A folder can have two paths at once, as when a container mounts it.
  const moved = row ?? alike().find(({ id }) => identityOf(checkoutOnDisk(store, id)) !== identity);
  if (!moved) return undefined;
  store.transaction(() => {
    const repositories = [checkout.commonDir, moved.repository];
    store.run("UPDATE OR IGNORE checkouts SET root = ? WHERE id = ?", checkout.root, moved.id);
    store.run("UPDATE checkouts SET repository = ? WHERE repository = ?", ...repositories);
    store.run("UPDATE OR IGNORE branches SET repository = ? WHERE repository = ?", ...repositories);
    store.run("UPDATE OR IGNORE repositories SET path = ? WHERE path = ?", ...repositories);
    store.run(
      `UPDATE sessions SET cwd = ?1 || substr(cwd, length(?2) + 1)
       WHERE instr(cwd || ?3, ?2 || ?3) = 1 AND id IN (SELECT session_id FROM visits WHERE checkout_id = ?4)`,
      ...[checkout.root, moved.root, sep, moved.id],
    );
  });
  return checkoutRow(store, checkout);
}

/** An inode alone is used again once its file is deleted. */
function identityOf(checkout: Checkout | undefined): string | null {
  const stats = checkout && statSync(checkout.gitDir, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs ? `${stats.ino} ${stats.birthtimeNs}` : null;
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
