import type { Transcript } from "../assistants/history.ts";
import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import type { Conversation } from "../conversation/read-conversation.ts";
import { transcriptOf } from "../conversation/session-transcript.ts";
import { findCheckout } from "../git/checkout.ts";
import { type Runtime, sessionConfig } from "../runtime/runtime.ts";
import { placeOf, sessionByKey } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import { transcriptRedactor } from "../transcript/extract.ts";

export interface ReportedSession extends Conversation {
  /** Paths within it are shown relative to it. */
  root: string;
}

/** What the store has of a session, without looking for its transcript. */
export const storedSession = ({ context, store }: Runtime, config: Config, session: SessionRow): ReportedSession => ({
  session,
  redact: redactorFor(config, sessionConfig(context, session)),
  root: placeOf(store, session).root,
});

/** Finds the other half of a session or a transcript. Either may be all that there is. */
export async function reportedSession(
  runtime: Runtime,
  config: Config,
  given: SessionRow | Transcript,
): Promise<ReportedSession> {
  const { context, store } = runtime;
  const session = "key" in given ? given : sessionByKey(store, given.sessionKey);
  const transcript = "key" in given ? await transcriptOf(context, given) : given;
  if (session) return { ...storedSession(runtime, config, session), transcript };
  const cwd = transcript?.cwd ?? context.cwd;
  return { transcript, redact: transcriptRedactor(context, config, { cwd }), root: findCheckout(cwd)?.root ?? cwd };
}
