/**
 * Finds what changed without an edit tool: by a shell command, or under `monitor`. A scan runs when a turn begins, when
 * one that made a call ends, and after a commit. `explain.ts` decides whose each change is.
 */
import { loadConfig, talkFolder } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { openGit } from "../git/open.ts";
import { pathsOf } from "../provenance/candidates.ts";
import { settleUnhooked, unhookedCommits } from "../provenance/unhooked.ts";
import { checkoutOnDisk, checkoutRow } from "../store/checkouts.ts";
import { fingerprinter, withTags } from "../store/fingerprints.ts";
import type { CheckoutRow } from "../store/rows.ts";
import { sessionById } from "../store/sessions.ts";
import { pathWithin } from "../system/files.ts";
import { activitySince } from "./activity.ts";
import { drain } from "../record/drain.ts";
import { changedFiles, prepareChange } from "./changed-files.ts";
import type { Subject } from "../runtime/queue.ts";
import { waitForLock } from "../runtime/lock.ts";
import { type Runtime, sessionConfig } from "../runtime/runtime.ts";
import * as snapshots from "./snapshots.ts";

/** Files to a transaction. */
const BATCH = 100;

export async function scanCheckout(runtime: Runtime, { checkout: checkoutId = 0 }: Subject): Promise<undefined> {
  const release = await waitForLock(runtime.context, `scan-${checkoutId % 8}`);
  try {
    await scan(runtime, checkoutId);
  } finally {
    release();
  }
}

async function scan(runtime: Runtime, checkoutId: number): Promise<void> {
  const { context, store } = runtime;
  const checkout = checkoutOnDisk(store, checkoutId);
  if (!checkout) return;
  const [latest = 0] = store.column<number>(
    "SELECT session_id FROM visits WHERE checkout_id = ? ORDER BY active_at DESC LIMIT 1",
    checkoutId,
  );
  const session = sessionById(store, latest);
  const config = session ? sessionConfig(context, session, checkout) : loadConfig(context, checkout);
  const git = openGit(context, checkout, config.settings);
  const row = checkoutRow(store, checkout) as CheckoutRow;
  const scannedAt = row.scanned_at ?? 0;

  const startedAt = context.now();
  const { commits: unhooked, reflogSize } = await unhookedCommits(runtime, checkout, row);
  for (const { id, parent } of unhooked) {
    const files = await git.diff(parent, id);
    store.transaction(() => snapshots.watchCommitted(store, checkoutId, id, { base: parent, paths: pathsOf(files) }));
  }
  const talk = pathWithin(checkout.root, talkFolder(checkout, config.settings));
  const isOurs = (path: string) => path.startsWith(`${talk}/conversations/`) || path === `${talk}/index.md`;
  const dirty = new Set((await git.status()).map(({ path }) => path).filter((path) => !isOurs(path)));
  const fingerprint = fingerprinter(context);
  const survey = {
    store,
    git,
    redact: withTags(redactorFor(config), fingerprint),
    fingerprint,
    checkout,
    checkoutId,
    scannedAt,
    head: (await git.head()).commit,
  };
  const { sightings, stale } = snapshots.sightChanges(survey, dirty);

  // The events that explain what was just seen may have arrived meanwhile.
  drain(runtime);
  const earliest = sightings.reduce((least, { since }) => Math.min(least, since), startedAt);
  const activity = activitySince(store, checkoutId, earliest);
  const changed = await changedFiles(survey, activity, sightings, context.now());

  for (let start = 0; start < changed.length; start += BATCH) {
    const writes = changed.slice(start, start + BATCH).map((file) => prepareChange(survey, activity, file));
    store.transaction(() => {
      for (const write of writes) write();
    });
  }
  store.transaction(() => {
    for (const snapshot of stale) snapshots.dropSnapshot(survey, snapshot);
    store.run(
      "UPDATE checkouts SET scanned_at = ?, scanned_reflog = ? WHERE id = ?",
      startedAt,
      reflogSize,
      checkoutId,
    );
  });
  const repository = { context, store, settings: config.settings, git, checkout, row, head: survey.head };
  for (const commit of unhooked) await settleUnhooked(repository, commit, JSON.parse(session?.variables ?? "{}"));
}
