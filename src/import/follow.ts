/** Takes from a live session's transcript what its hooks do not say. */

import { transcriptOf } from "../conversation/session-transcript.ts";
import { enqueue, type JobRunner } from "../runtime/queue.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionById } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import { subagentTranscripts } from "../transcript/find.ts";
import { importTranscript } from "./reader.ts";
import { beginImportRun } from "./run.ts";
import { Sites } from "./sites.ts";

/** Assistants write their last lines after their hooks have run, so the file is read once more after this long. */
const SETTLED_MS = 2000;

export const follow: JobRunner = async (runtime, subject) => {
  const { context, store } = runtime;
  const session = sessionById(store, subject.session ?? 0);
  if (!session || !(await readOn(runtime, session))) return;
  const settledAt = session.active_at + SETTLED_MS;
  if (context.now() < settledAt) enqueue(store, "transcript's end", { session: session.id }, settledAt);
};

export const followAgain: JobRunner = async (runtime, subject) => {
  const session = sessionById(runtime.store, subject.session ?? 0);
  if (session) await readOn(runtime, session);
  return undefined;
};

/** False if the session has no transcript. */
export async function readOn(runtime: Runtime, session: SessionRow, reread = false): Promise<boolean> {
  const { context } = runtime;
  const main = await transcriptOf(context, session);
  if (!main) return false;
  const run = beginImportRun(runtime, new Sites(context, JSON.parse(session.variables)));
  for (const transcript of [main, ...(await subagentTranscripts(context, main))]) {
    await importTranscript(run, { transcript, key: session.key, createdAt: session.started_at, reread });
  }
  run.batch.write();
  return true;
}
