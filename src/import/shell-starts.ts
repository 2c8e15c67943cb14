/**
 * Where an assistant gives no duration, a shell call is assumed to have begun at the event before it. Tools that only look
 * send no events, so a scan first asks the transcript for them: a person's change during a long search is not the call's.
 */

import { onlyLooks } from "../assistants/profiles.ts";
import { transcriptsOf } from "../conversation/session-transcript.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { setCallStart } from "../store/calls.ts";
import { sessionById } from "../store/find-sessions.ts";
import type { CallRow } from "../store/rows.ts";
import { progressOf } from "./run.ts";

export type UntimedCall = Pick<CallRow, "id" | "session_id" | "at">;

export async function narrowShellCalls({ context, store }: Runtime, calls: UntimedCall[]): Promise<void> {
  for (const [sessionId, own] of Map.groupBy(calls, (call) => call.session_id)) {
    for (const transcript of await transcriptsOf(context, sessionById(store, sessionId))) {
      const last = progressOf(store, transcript.path);
      if (transcript.subagentOf && last?.settled_size === transcript.size) continue;
      const items = (await Array.fromAsync(transcript.read({ from: last?.bookmark, wordsOnly: true }))).flat();
      const seen = items.flatMap((item) => (item.type === "call" && item.at ? { ...item.call, at: item.at } : []));
      for (const { id, at } of own) {
        // A read that began after the command ran beside it.
        const began = seen.findLast((call) => call.kind === "shell" && call.at <= at)?.at ?? 0;
        const lookedAt = seen.findLast((call) => onlyLooks(call.tool) && call.at < began)?.at;
        if (lookedAt) setCallStart(store, id, lookedAt);
      }
    }
  }
}
