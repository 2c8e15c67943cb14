/** Adds from a live session's transcript what its hooks do not say. */

import { transcriptsOf } from "../conversation/session-transcript.ts";
import { enqueue, type JobRunner } from "../runtime/queue.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionById } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import { PastWorkspaces } from "./past-workspaces.ts";
import { importTranscript } from "./reader.ts";
import { beginImportRun } from "./run.ts";

/** Assistants write their last lines after their hooks have run, so the file is read once more after this long. */
const SETTLED_MS = 2000;

export const follow: JobRunner = async (runtime, subject) => {
  const { context, store } = runtime;
  const session = sessionById(store, subject.session ?? 0);
  const readAt = context.now();
  if (!session || !(await readOn(runtime, session))) return;
  const settledAt = session.active_at + SETTLED_MS;
  if (readAt < settledAt) enqueue(store, "transcript's end", { session: session.id }, settledAt);
};

export const followAgain: JobRunner = async (runtime, subject) =>
  void (await readOn(runtime, sessionById(runtime.store, subject.session ?? 0)));

/** False if the session has no transcript. */
export async function readOn(runtime: Runtime, session: SessionRow | undefined, reread = false): Promise<boolean> {
  const { context } = runtime;
  const transcripts = await transcriptsOf(context, session);
  if (!session || transcripts.length === 0) return false;
  const run = beginImportRun(runtime, new PastWorkspaces(context, JSON.parse(session.variables)));
  for (const transcript of transcripts) {
    await importTranscript(run, { transcript, key: session.key, createdAt: session.started_at, reread });
  }
  run.batch.write();
  return true;
}
