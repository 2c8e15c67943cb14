/** Writes `receipts`, by which nothing is taken in twice. */
import type { Store } from "./store.ts";
/** Records a digest. False if it was there already. */
export const firstReceipt = (store: Store, digest: string, at: number): boolean =>
  store.run("INSERT OR IGNORE INTO receipts (digest, at) VALUES (?, ?)", digest, at) > 0;

export const hasReceipt = (store: Store, digest: string): boolean =>
  store.get("SELECT 1 FROM receipts WHERE digest = ?", digest) !== undefined;

export const renewReceipt = (store: Store, digest: string, at: number) =>
  store.run("INSERT OR REPLACE INTO receipts (digest, at) VALUES (?, ?)", digest, at);

/** For a hook that waits to hear what became of its event. */
export const keepOutcome = (store: Store, digest: string, outcome: object) =>
  store.run("UPDATE receipts SET outcome = ? WHERE digest = ?", JSON.stringify(outcome), digest);

export const outcomeOf = (store: Store, digest: string): object =>
  JSON.parse(store.column<string>("SELECT outcome FROM receipts WHERE digest = ?", digest)[0] ?? "{}");

/** These are hashes of its events, which could confirm a guess at one. */
export const forgetReceipts = (store: Store, sessionId: number) =>
  store.run("DELETE FROM receipts WHERE digest GLOB ?", `${sessionId}:*`);

export const expireReceipts = (store: Store, before: number) => store.run("DELETE FROM receipts WHERE at < ?", before);
