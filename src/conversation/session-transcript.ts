/** Finds a session's transcript: the one that its hooks named, or else the one in its assistant's folders. */

import { splitSessionPath } from "../assistants/database.ts";
import type { Transcript } from "../assistants/history.ts";
import { DATABASES, FORMATS } from "../assistants/transcripts.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { findSession } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import type { Context } from "../system/context.ts";
import { findTranscripts, modifiedAt, subagentTranscripts, tryTranscript } from "../transcript/find.ts";
import { transcriptByPrefix } from "../transcript/resolve.ts";

type Session = Pick<SessionRow, "key" | "assistant" | "transcript_path">;

/** Where it may be, likeliest first. The folders are listed only if the caller asks for more than the first. */
function* transcriptPaths(context: Context, { key, assistant, transcript_path }: Session): Generator<string> {
  if (transcript_path) yield transcript_path;
  if (assistant === "generic") return;
  for (const { path } of findTranscripts(context, { assistant, named: (start) => key.startsWith(start) })) yield path;
}

/** An assistant that writes both a file and a database has more in the database. */
function* fullestFirst(context: Context, session: Session): Generator<string> {
  const { key, assistant, transcript_path: known } = session;
  if (assistant !== "generic" && known && splitSessionPath(known).key === undefined) {
    for (const history of DATABASES.filter(({ promptsOnly }) => !promptsOnly))
      for (const { path } of history.list(context, { assistant, named: (each) => each === key })) yield path;
  }
  yield* transcriptPaths(context, session);
}

export async function transcriptOf(context: Context, session: Session): Promise<Transcript | undefined> {
  for (const path of fullestFirst(context, session)) {
    const transcript = await tryTranscript(path);
    if (transcript && (path === session.transcript_path || transcript.sessionKey === session.key)) return transcript;
  }
  return undefined;
}

/** The session's own transcript and then its subagents', or none. */
export async function transcriptsOf(context: Context, session: Session | undefined): Promise<Transcript[]> {
  const own = session && (await transcriptOf(context, session));
  return own ? [own, ...(await subagentTranscripts(context, own))] : [];
}

/** When the session and each of its subagents last wrote. None is read. */
export function writtenTimes(context: Context, session: Session): number[] {
  const [assistant, format] = FORMATS.find(([name]) => name === session.assistant) ?? [];
  const [path] = transcriptPaths(context, session);
  if (!path) return [];
  const subagents = assistant && format?.subagentFiles?.(path, { assistant, sessionKey: session.key }, context);
  return [path, ...(subagents ?? [])].flatMap((each) => modifiedAt(context, each) ?? []);
}

/** The session whose id begins with `prefix`, which need not have been recorded, nor still have a transcript. */
export async function findConversation({ context, store }: Runtime, prefix: string) {
  const session = findSession(store, prefix);
  return {
    session,
    transcript: await (session ? transcriptOf(context, session) : transcriptByPrefix(context, prefix)),
  };
}
