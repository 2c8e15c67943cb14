/** Takes from a live session's transcript what its hooks do not say. */
import { enqueue, type JobRunner } from "../capture/jobs.ts";
import { sessionById } from "../store/sessions.ts";
import { subagentTranscripts, tryTranscript } from "../transcript/find.ts";
import { transcriptOfSession } from "../transcript/resolve.ts";
import { beginIntake, takeIn } from "./intake.ts";
import { Sites } from "./sites.ts";

/** Assistants write their last lines after their hooks have run, so the file is read once more after this long. */
const SETTLED_MS = 2000;

export const follow: JobRunner = async (runtime, subject) => {
  const { context, store } = runtime;
  const session = sessionById(store, subject.session ?? 0);
  if (!session || session.assistant === "generic") return;
  const { key, assistant, transcript_path: path, started_at: createdAt } = session;
  const main = (path && (await tryTranscript(path))) || (await transcriptOfSession(context, key, assistant));
  if (!main) return;

  const intake = beginIntake(runtime, new Sites(context, JSON.parse(session.variables)));
  for (const transcript of [main, ...(await subagentTranscripts(context, main))]) {
    await takeIn(intake, { transcript, key, createdAt });
  }
  intake.batch.write();
  const settledAt = session.active_at + SETTLED_MS;
  if (!subject.detail && context.now() < settledAt) {
    enqueue(store, "transcript", { session: session.id, detail: "again" }, settledAt);
  }
};
