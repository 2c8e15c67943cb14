/** Ends the sessions whose assistant was closed or killed without saying so. */

import { type Runtime, sessionConfig } from "../runtime/runtime.ts";
import type { SessionRow } from "../store/rows.ts";
import { postponeIdle } from "../store/sessions.ts";
import type { Context } from "../system/context.ts";
import { MINUTE } from "../text/format.ts";
import { endSession } from "./endings.ts";

export function endIdleSessions({ context, store }: Runtime): void {
  const due = store.all<SessionRow & { idle_at: number; inTurn: number }>(
    `SELECT *, EXISTS (SELECT 1 FROM spans WHERE session_id = sessions.id AND ended_at IS NULL) AS inTurn
     FROM sessions WHERE ended_at IS NULL AND idle_at <= ?`,
    context.now(),
  );
  for (const session of due) {
    // Tools that only look send no events, so a turn can be at work with only its transcript to show for it.
    const writtenAt = session.inTurn ? lastWritten(context, session) : 0;
    const patience = writtenAt && sessionConfig(context, session).settings.idleMinutes * MINUTE;
    const idleAt = Math.max(session.idle_at, Math.ceil(writtenAt + patience));
    store.transaction(() => {
      if (postponeIdle(store, session, idleAt) && idleAt <= context.now())
        endSession(store, session.id, idleAt, "idle", false);
    });
  }
}

/** When the session's transcript, or one of its subagents', last grew. */
function lastWritten(context: Context, session: SessionRow): number {
  // This loads the parsers, which no other part of a drain needs.
  const {
    writtenTimes,
  }: typeof import("../conversation/session-transcript.ts") = require("../conversation/session-transcript.ts");
  // A time from before the clock was set back says nothing.
  return Math.max(0, ...writtenTimes(context, session).filter((time) => time <= context.now()));
}
