/** Records in the store that a commit was made, or rewritten. */
import { announce, requestScan } from "../app/job-kinds.ts";
import type { Places } from "../runtime/workspaces.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { watchCommitted } from "../scan/snapshots.ts";
import { checkoutRow, ensureCheckout } from "../store/checkouts.ts";
import { addCommit } from "../store/commits.ts";
import { inList } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { CommitEvent, Plan } from "../runtime/commit-plan.ts";
import { withStoredIds } from "./row-keys.ts";

type Variables = Record<string, string>;

export function recordCommit(
  { store }: Runtime,
  places: Places,
  root: string,
  variables: Variables,
  event: CommitEvent,
  at: number,
): void {
  const { checkout, settings } = places.at(root, variables);
  const { commit, plan, withheld } = event;
  // A commit made with recording off is announced all the same, so that no note is made for it later.
  if (!checkout || !commit || !(settings.enabled || checkoutRow(store, checkout))) return;
  const checkoutId = ensureCheckout(store, checkout);
  addCommit(store, commit, plan?.parent, at);
  if (plan) settle(store, checkoutId, commit, withStoredIds(store, plan), at, withheld);
  if (plan?.unscanned) watchCommitted(store, checkoutId, commit, plan.unscanned);
  // The scan also lets go of the snapshots of what was committed.
  if (store.get("SELECT 1 FROM snapshots WHERE checkout_id = ?", checkoutId)) requestScan(store, checkoutId);
  announce(store, "commit", { checkout: checkoutId, commit, variables });
}

export function settle(
  store: Store,
  checkoutId: number,
  commit: string,
  plan: Plan,
  at: number,
  withheld: boolean,
): void {
  store.run(
    `INSERT OR IGNORE INTO carried (commit_id, checkout_id, at, withheld, repeated, prompt_id)
     SELECT ?, ?, ?, ?, id ${inList()}, id FROM prompts WHERE id ${inList()}`,
    ...[commit, checkoutId, at, withheld, JSON.stringify(plan.repeated), JSON.stringify(plan.prompts)],
  );
  store.run(`UPDATE edits SET commit_id = ? WHERE id ${inList()}`, commit, JSON.stringify(plan.taken));
  store.run(`UPDATE edits SET open = 0 WHERE id ${inList()}`, JSON.stringify(plan.closed));
  // A scan may have ended between the plan and the commit.
  store.run(
    `UPDATE edits SET commit_id = ?, open = 0
     WHERE id > ? AND checkout_id = ? AND open AND evidence != 'exact' AND at <= ? AND path ${inList()}`,
    ...[commit, plan.lastEdit, checkoutId, plan.unscanned?.until, JSON.stringify(plan.unscanned?.paths ?? [])],
  );
  // While the editor was open, the assistant may have gone on working.
  store.run(
    `DELETE FROM pending WHERE checkout_id = ?1 AND prompt_id ${inList("?2")} AND NOT EXISTS (
       SELECT 1 FROM edits WHERE edits.prompt_id = pending.prompt_id AND checkout_id = ?1 AND open AND id > ?3)`,
    ...[checkoutId, JSON.stringify(plan.finished), plan.lastEdit],
  );
}

/** `lines` is what git gives post-rewrite: an old and a new id on each. */
export function recordRewrites(
  { store }: Runtime,
  places: Places,
  root: string,
  variables: Variables,
  lines: string,
): void {
  const { checkout, settings } = places.at(root, variables);
  const rewrites = [...lines.matchAll(/^([0-9a-f]{40,64}) ([0-9a-f]{40,64})/gm)]
    .map(([, from = "", to = ""]): [string, string] => [from, to])
    .filter(([from, to]) => from !== to);
  if (!checkout || !settings.enabled || rewrites.length === 0) return;
  for (const [from, to] of rewrites) {
    store.run("UPDATE OR REPLACE carried SET commit_id = ? WHERE commit_id = ?", to, from);
    store.run("UPDATE edits SET commit_id = ? WHERE commit_id = ?", to, from);
  }
  announce(store, "rewrite", { checkout: ensureCheckout(store, checkout), rewrites, variables });
}
