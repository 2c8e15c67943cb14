/** Takes in past transcripts, and matches them to repositories and commits. */

import { realpathSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { filesIn } from "../assistants/folders.ts";
import { settingsInEnv } from "../config/variables.ts";
import { drain } from "../record/drain.ts";
import { pauseWorker } from "../runtime/lock.ts";
import { enqueue } from "../runtime/queue.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { codeOf, Failure } from "../system/failure.ts";
import { findTranscripts } from "../transcript/find.ts";
import { openTranscript } from "../transcript/open.ts";
import type { ImportRequest } from "./match-repositories.ts";
import { type Matched, matchRepositories } from "./match-repositories.ts";
import { importProvenance } from "./provenance-tool.ts";
import { importTranscript } from "./reader.ts";
import type { SessionFile } from "./run.ts";
import { beginImportRun } from "./run.ts";
import { Sites } from "./sites.ts";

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

interface File {
  path: string;
  stats: Stats;
  /** The user named this very file, so it is an error if it is no transcript. */
  named: boolean;
}

const TRANSCRIPT_NAME = /\.(jsonl?|jsonl\.zst)$/i;
const MAX_DEPTH = 12;
const CACHE_PAGES = 8192;

const stampOf = ({ size, mtimeMs }: Stats): string => `${size}:${mtimeMs}`;

export async function importHistory(runtime: Runtime, request: ImportRequest): Promise<ImportResult> {
  const { context, store } = runtime;
  const files = findFiles(runtime, request.paths);
  using _ = await pauseWorker(context);
  const rows = store.all<{ path: string; stamp: string; key: string | null }>(
    "SELECT path, stamp, session_key AS key FROM transcripts",
  );
  const read = new Map(rows.map((row) => [row.path, row]));
  const isChanged = ({ path, stats, named }: File) =>
    read.get(path)?.stamp !== stampOf(stats) || (named && !read.get(path)?.key);
  const changed = files.filter(isChanged);
  const unchanged = files.filter((file) => !isChanged(file) && read.get(file.path)?.key);
  const failures: string[] = [];
  const sources = await openAll(runtime, changed, failures);
  // What the files held when they were opened may include turns whose hooks have only just run.
  if (sources.length) drain(runtime);
  store.run(`PRAGMA cache_size = ${CACHE_PAGES}`);
  store.run(`PRAGMA wal_autocheckpoint = ${CACHE_PAGES / 2}`);

  const sites = new Sites(context, settingsInEnv(context.env).variables, request.checkout?.root);
  const run = beginImportRun(runtime, sites);
  const transcripts = { found: unchanged.length + sources.length, read: 0, disabled: 0, bad_lines: 0 };
  const total = sources.reduce((sum, { transcript }) => sum + transcript.size, 0);
  let done = 0;
  for (const source of sources) {
    request.progress?.("Reading transcripts", done, total);
    done += source.transcript.size;
    const badLines = await importTranscript(run, source).catch((error) => {
      failures.push(whyUnreadable(source.transcript.path, error));
      return null;
    });
    if (badLines !== null) transcripts[badLines === undefined ? "disabled" : "read"]++;
    transcripts.bad_lines += badLines ?? 0;
  }
  run.batch.write();
  const settings = request.paths.length ? [] : await importProvenance(run, failures);

  const matched = await matchRepositories(runtime, request, request.claim ? files.map(({ path }) => path) : []);
  if (sources.length || run.tally.prompts || matched.repositories.length) enqueue(store, "index", {});
  const { tally } = run;
  return { transcripts, ...tally, sessions: tally.sessions.size, ...matched, settings, failures };
}

function findFiles({ context }: Runtime, paths: string[]): File[] {
  const files = new Map<string, File>();
  const add = (path: string, named = false) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (named || stats.isFile())) files.set(path, { path, stats, named });
  };
  if (paths.length === 0) for (const { path } of findTranscripts(context)) add(path);
  for (const given of paths) {
    const stats = statSync(resolve(context.cwd, given), { throwIfNoEntry: false });
    if (!stats) throw new Failure(`There is no file or folder ${given}`);
    const path = realpathSync(resolve(context.cwd, given));
    if (stats.isDirectory()) for (const inner of filesIn(path, TRANSCRIPT_NAME, MAX_DEPTH)) add(inner);
    else add(path, true);
  }
  return [...files.values()];
}

/**
 * In the order to read them. What a fork shares goes to the first file that has it, so older files come first, and
 * before them those of forgotten sessions. A subagent's work needs its parent's prompts, and so comes last.
 */
async function openAll({ store }: Runtime, files: File[], failures: string[]): Promise<SessionFile[]> {
  const sources: SessionFile[] = [];
  for (const { path, stats, named } of files) {
    try {
      const transcript = await openTranscript(path);
      const createdAt = Math.floor(Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs));
      sources.push({
        transcript,
        key: transcript.subagentOf ?? transcript.sessionKey,
        createdAt,
        stamp: stampOf(stats),
      });
    } catch (error) {
      if (named || !(error instanceof Failure) || error.cause) failures.push(whyUnreadable(path, error));
      else store.run("INSERT OR REPLACE INTO transcripts (path, stamp) VALUES (?, ?)", path, stampOf(stats));
    }
  }
  const parents = new Map(sources.map(({ transcript }) => [transcript.sessionKey, transcript.subagentOf]));
  for (const source of sources) {
    for (let depth = 0; depth < MAX_DEPTH; depth++) source.key = parents.get(source.key) ?? source.key;
  }
  const forgotten = new Set(sources.length ? store.column("SELECT DISTINCT session_key FROM forgotten") : []);
  const rank = ({ transcript, key }: SessionFile) => (transcript.subagentOf ? 2 : forgotten.has(key) ? 0 : 1);
  const start = ({ transcript, createdAt }: SessionFile) => transcript.startedAt ?? createdAt;
  return sources.sort(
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
