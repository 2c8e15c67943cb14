/** Imports past sessions from every history source, and matches them to repositories and commits. */

import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { splitSessionPath } from "../assistants/database.ts";
import type { HistorySource, ListedSession, Transcript } from "../assistants/history.ts";
import { settingsInEnv } from "../config/variables.ts";
import { drain } from "../record/drain.ts";
import { pauseWorker } from "../runtime/lock.ts";
import { enqueue } from "../runtime/queue.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Context } from "../system/context.ts";
import { codeOf, Failure } from "../system/failure.ts";
import { transcriptFiles } from "../transcript/files.ts";
import { HISTORY_SOURCES } from "../transcript/find.ts";
import { type ImportRequest, type Matched, matchRepositories } from "./match-repositories.ts";
import { outdatedFiles, prepareOutdated } from "./outdated.ts";
import { PastWorkspaces } from "./past-workspaces.ts";
import { copySettings, importPromptLog } from "./prompt-log.ts";
import { startReadingAhead } from "./read-ahead.ts";
import { importTranscript } from "./reader.ts";
import { beginImportRun, type ImportRun, markNothingToRead, type OpenedSession } from "./run.ts";

export interface ImportResult extends Matched {
  transcripts: { found: number; read: number; disabled: number; bad_lines: number };
  /** What was added. */
  sessions: number;
  prompts: number;
  edits: number;
  /** The names of the settings that were copied from simple-ai-provenance. */
  settings: string[];
  /** Why each file that could not be read was left out. */
  failures: string[];
}

type Found = ListedSession & { history: HistorySource };

/** Of subagents within subagents. */
const MAX_DEPTH = 12;
const CACHE_PAGES = 8192;

export async function importHistory(runtime: Runtime, request: ImportRequest): Promise<ImportResult> {
  const { context, store } = runtime;
  const named = request.paths.map((path) => existingPath(context, path));
  const failures: string[] = [];
  const found = listAll(context, named, failures);
  using _ = await pauseWorker(context);
  const rows = store.all<{ path: string; stamp: string; key: string | null }>(
    "SELECT path, stamp, session_key AS key FROM transcripts",
  );
  const read = new Map(rows.map((row) => [row.path, row]));
  const isChanged = ({ path, stamp }: Found) =>
    read.get(path)?.stamp !== stamp || (named.includes(path) && !read.get(path)?.key);
  const listed = new Set(found.map(({ path }) => path));
  const outdated = transcriptFiles.list(context, { within: outdatedFiles(store).filter((path) => !listed.has(path)) });
  const changed = [...found.filter(isChanged), ...outdated.map((each) => ({ ...each, history: transcriptFiles }))];
  const unchanged = found.filter((file) => !isChanged(file) && read.get(file.path)?.key);
  const all = await openAll(runtime, changed, named, failures);
  const { sessions = [], logs = [] } = Object.groupBy(all, ({ promptsOnly }) => (promptsOnly ? "logs" : "sessions"));
  // What the files held when they were opened may include turns whose hooks have only just run.
  if (sessions.length) drain(runtime);
  store.run(`PRAGMA cache_size = ${CACHE_PAGES}`);
  store.run(`PRAGMA wal_autocheckpoint = ${CACHE_PAGES / 2}`);

  const workspaces = new PastWorkspaces(context, settingsInEnv(context.env).variables, request.checkout?.root);
  const run = beginImportRun(runtime, workspaces);
  const owners = prepareOutdated(run, sessions);
  const newFiles = changed.filter(({ history, path }) => history === transcriptFiles && !read.has(path));
  const counts = await importAll(run, request, sessions, new Set(newFiles.map(({ path }) => path)), failures);
  const transcripts = { found: unchanged.length + sessions.length, ...counts };
  for (const log of logs) await importPromptLog(run, log);
  const copied = named.length
    ? []
    : await copySettings(run).catch((error) => void failures.push(whyUnreadable("A settings file", error)));

  const matched = await matchRepositories(runtime, request, request.claim ? [...listed] : [], owners);
  if (sessions.length || run.tally.prompts || matched.repositories.length) enqueue(store, "index", {});
  const { tally } = run;
  return { transcripts, ...tally, sessions: tally.sessions.size, ...matched, settings: copied ?? [], failures };
}

async function importAll(
  run: ImportRun,
  { program, progress }: ImportRequest,
  sessions: OpenedSession[],
  newFiles: Set<string>,
  failures: string[],
) {
  const counts = { read: 0, disabled: 0, bad_lines: 0 };
  const transcripts = sessions.map(({ transcript }) => transcript);
  const total = transcripts.reduce((sum, { size }) => sum + size, 0);
  const fresh = transcripts.filter(({ path }) => newFiles.has(path));
  using ahead = startReadingAhead(program, fresh);
  let done = 0;
  for (const opened of sessions) {
    progress?.("Reading transcripts", done, total);
    done += opened.transcript.size;
    const badLines = await importTranscript(run, opened, ahead).catch((error) => {
      failures.push(whyUnreadable(opened.transcript.path, error));
      return null;
    });
    if (badLines !== null) counts[badLines === undefined ? "disabled" : "read"]++;
    counts.bad_lines += badLines ?? 0;
  }
  run.batch.write();
  return counts;
}

function existingPath({ cwd }: Context, given: string): string {
  const { file, key } = splitSessionPath(resolve(cwd, given));
  if (!existsSync(file)) throw new Failure(`There is no file or folder ${given}`);
  return realpathSync(file) + (key ? `#${key}` : "");
}

function listAll(context: Context, named: string[], failures: string[]): Found[] {
  const found = HISTORY_SOURCES.flatMap((history): Found[] => {
    try {
      return history.list(context, { within: named.length ? named : undefined }).map((each) => ({ ...each, history }));
    } catch (error) {
      failures.push(whyUnreadable("A history", error));
      return [];
    }
  });
  if (named.length === 0) return found;
  const hasSessions = (path: string) =>
    found.some((each) => each.path.startsWith(existsSync(path) ? `${path}#` : path));
  for (const path of named)
    if (!existsSync(path) && !hasSessions(path)) throw new Failure(`There is no session ${path}`);
  // A database that was named is no transcript itself.
  return found.filter(
    ({ path, history }) => !(history === transcriptFiles && named.includes(path) && hasSessions(path)),
  );
}

/**
 * In the order to read them. What a fork shares goes to the first file that has it, so older files come first, and
 * before them those of forgotten sessions. A subagent's work needs its parent's prompts, and so comes last.
 */
async function openAll({ store }: Runtime, found: Found[], named: string[], failures: string[]) {
  const sessions: (OpenedSession & { promptsOnly?: boolean })[] = [];
  for (const { history, path, stamp, createdAt } of found) {
    try {
      const transcript = (await history.open(path)) as Transcript;
      const key = transcript.subagentOf ?? transcript.sessionKey;
      sessions.push({ transcript, key, createdAt, stamp, promptsOnly: history.promptsOnly });
    } catch (error) {
      // A folder may hold other files, but one that the user named must be a transcript.
      if (named.includes(path) || !(error instanceof Failure) || error.cause) failures.push(whyUnreadable(path, error));
      else markNothingToRead(store, path, stamp);
    }
  }
  const parents = new Map(sessions.map(({ transcript }) => [transcript.sessionKey, transcript.subagentOf]));
  for (const opened of sessions) {
    for (let depth = 0; depth < MAX_DEPTH; depth++) opened.key = parents.get(opened.key) ?? opened.key;
  }
  const forgotten = new Set(sessions.length ? store.column("SELECT DISTINCT session_key FROM forgotten") : []);
  const rank = ({ transcript, key }: OpenedSession) => (transcript.subagentOf ? 2 : forgotten.has(key) ? 0 : 1);
  const start = ({ transcript, createdAt }: OpenedSession) => transcript.startedAt ?? createdAt;
  return sessions.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      start(a) - start(b) ||
      Number(!b.transcript.forkOf) - Number(!a.transcript.forkOf) ||
      a.createdAt - b.createdAt ||
      a.transcript.size - b.transcript.size,
  );
}

/** One file's fault does not stop the rest, but any other error does. */
function whyUnreadable(path: string, error: unknown): string {
  if (error instanceof Failure) return error.message;
  if (/^E[A-Z]+$/.test(codeOf(error) ?? "")) return `${path} cannot be read (${codeOf(error)})`;
  throw error;
}
