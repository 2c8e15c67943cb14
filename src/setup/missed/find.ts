/** Finds the sessions of a checkout, begun since `init`, for which no event has arrived. */

import { splitSessionPath } from "../../assistants/database.ts";
import { noteFolders, UUID } from "../../assistants/folders.ts";
import type { ListedSession, Transcript } from "../../assistants/history.ts";
import { findCheckout } from "../../git/checkout.ts";
import { drain } from "../../record/drain.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { sessionByKey } from "../../store/find-sessions.ts";
import { forgottenOf } from "../../store/forgotten.ts";
import { PENDING_MS } from "../../store/prompts.ts";
import type { Store } from "../../store/store.ts";
import { findTranscripts, tryTranscript } from "../../transcript/find.ts";
import { FILE_CLOCK_MS, type Watch } from "./watch.ts";

export interface MissedSession extends ListedSession {
  transcript: Transcript;
  beganAt: number;
}

/** There are thousands of these, and the folder above shows each new one. */
const ONE_SESSIONS_FOLDER = new RegExp(`${UUID.source}([\\\\/][^\\\\/]+)?$`);

/** Returns those that have changed since the last look, latest first, and the paths to watch until the next. */
export async function findMissed(runtime: Runtime, watch: Watch) {
  const { context, store } = runtime;
  const { name, checkout, receipt, lookedAt } = watch;
  const { result: listed, folders } = noteFolders(() => findTranscripts(context, { assistant: name }));
  const paths = new Set(folders.filter((folder) => !ONE_SESSIONS_FOLDER.test(folder)));
  const databases = new Set(listed.flatMap(({ path }) => (path.includes("#") ? splitSessionPath(path).file : [])));
  for (const file of databases) paths.add(file).add(`${file}-wal`);

  const since = receipt.since[name] ?? Infinity;
  const earliest = Math.max(since - FILE_CLOCK_MS, context.now() - PENDING_MS);
  const watched = new Set(watch.paths);
  const found = new Map<string, MissedSession>();
  for (const session of listed.filter(({ modifiedAt }) => modifiedAt > earliest)) {
    const { path, modifiedAt, createdAt } = session;
    if (modifiedAt < lookedAt - FILE_CLOCK_MS) {
      if (watched.has(path)) paths.add(path);
      continue;
    }
    if (createdAt < since - FILE_CLOCK_MS || isFollowed(store, path)) continue;
    const transcript = await tryTranscript(path);
    if (transcript?.subagentOf || (transcript && !isMissed(store, transcript.sessionKey))) continue;
    if (transcript?.cwd && findCheckout(transcript.cwd)?.root !== checkout.root) continue;
    if (splitSessionPath(path).key === undefined) paths.add(path);
    const askedAt = transcript?.cwd && (await firstAnswered(transcript, createdAt));
    if (!transcript || !askedAt) continue;
    const beganAt = Math.min(transcript.startedAt ?? askedAt, askedAt);
    if (beganAt >= since) found.getOrInsert(transcript.sessionKey, { ...session, transcript, beganAt });
  }
  if (found.size) drain(runtime);
  const sessions = [...found.values()].filter(({ transcript }) => isMissed(store, transcript.sessionKey));
  return { sessions, paths: [...paths] };
}

const isFollowed = (store: Store, path: string): boolean =>
  store.get(
    "SELECT 1 FROM transcripts JOIN sessions ON key = session_key WHERE path = ? AND origin != 'import'",
    path,
  ) !== undefined;

/** One that is kept out and has no row was forgotten whole, or was heard while recording was off. */
function isMissed(store: Store, key: string): boolean {
  // Its hooks did fire, on a full disk, and only recovery knows the settings that they had.
  if (store.get("SELECT 1 FROM missed_events WHERE session_key = ?", key)) return false;
  const session = sessionByKey(store, key);
  return session ? session.origin === "import" : forgottenOf(store, key).length === 0;
}

/** The time of the first prompt, once something follows it. Until then its hook may be yet to run. */
async function firstAnswered(transcript: Transcript, createdAt: number): Promise<number | undefined> {
  let askedAt: number | undefined;
  for await (const items of transcript.read({ wordsOnly: true })) {
    for (const { type, at } of items) {
      if (type === "prompt") askedAt ??= at ?? createdAt;
      else if (askedAt) return askedAt;
    }
  }
  return undefined;
}
