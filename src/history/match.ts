/** Matches what was imported to repositories, and then to their commits. An import that was cut short is finished here. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Runtime } from "../capture/runtime.ts";
import { loadConfig } from "../config/load.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { requireGit, tryGit } from "../git/program.ts";
import { checkoutOnDisk } from "../store/checkouts.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { adopt } from "./adopt.ts";
import type { ImportRequest } from "./import.ts";
import { isLocal } from "./paths.ts";

export interface Matched {
  repositories: { path: string; commits: number; attributed_commits: number; added_lines: number; ai_lines: number }[];
  /** Sessions of this import that belong to no repository here, because their folder is gone. */
  unplaced_sessions: number;
  /** Why a repository's commits were not matched. */
  warnings: string[];
}

/** `claimedPaths` are the transcripts that the user says belong to the request's repository. */
export async function matchRepositories(
  runtime: Runtime,
  request: ImportRequest,
  claimedPaths: string[],
): Promise<Matched> {
  const { context, store } = runtime;
  const claimed = claimedSessions(store, request, claimedPaths);
  const unmatched = store.column<number>("SELECT session_id FROM unmatched");
  if (unmatched.length || claimed.size) store.run("DELETE FROM matched");

  const result: Matched = { repositories: [], unplaced_sessions: 0, warnings: [] };
  for (const checkout of repositoriesToMatch(runtime, request)) {
    const { settings } = loadConfig(context, checkout);
    if (!settings.enabled) continue;
    try {
      const git = requireGit(context, checkout.root, settings.gitCommand, "match sessions to commits");
      const tips = tryGit(git, ["rev-parse", "--is-shallow-repository", "--branches", "--remotes", "HEAD"]).stdout;
      const state = [checkout.commonDir, Bun.hash(tips).toString(36)];
      if (store.get("SELECT 1 FROM matched WHERE repository = ? AND branches = ?", ...state)) continue;
      adopt(store, git, checkout, checkout.commonDir === request.checkout?.commonDir ? claimed : new Set());
      result.repositories.push(...(await attribute(runtime, checkout, request)));
      store.run("INSERT OR REPLACE INTO matched VALUES (?, ?)", ...state);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      result.warnings.push(`${checkout.root}: ${error.message}`);
    }
  }
  if (unmatched.length === 0) return result;
  const homeless =
    "SELECT cwd FROM unmatched JOIN sessions ON id = session_id WHERE NOT EXISTS (SELECT 1 FROM visits WHERE session_id = id)";
  result.unplaced_sessions = store.column<string>(homeless).filter((cwd) => !existsSync(cwd)).length;
  store.run("DELETE FROM unmatched WHERE session_id IN (SELECT value FROM json_each(?))", JSON.stringify(unmatched));
  return result;
}

/** Those that are new, or not yet the repository's. Without paths, a session in another checkout here stays there. */
function claimedSessions(store: Store, { checkout, paths }: ImportRequest, claimedPaths: string[]): Set<number> {
  if (claimedPaths.length === 0) return new Set();
  const sessions = store.all<{ id: number; cwd: string; isNew: number }>(
    `SELECT DISTINCT sessions.id, cwd, sessions.id IN unmatched OR NOT EXISTS (
       SELECT 1 FROM visits JOIN checkouts ON checkouts.id = checkout_id WHERE session_id = sessions.id AND repository = ?2) AS isNew
     FROM json_each(?1) AS given JOIN transcripts ON transcripts.path = given.value JOIN sessions ON sessions.key = session_key`,
    ...[JSON.stringify(claimedPaths), checkout?.commonDir],
  );
  const isFree = (cwd: string) =>
    !existsSync(cwd) || (findCheckout(cwd) ?? checkout)?.commonDir === checkout?.commonDir;
  const free = paths.length ? sessions : sessions.filter(({ cwd }) => isFree(cwd));
  return new Set(free.some(({ isNew }) => isNew) ? free.map(({ id }) => id) : []);
}

/** A folder that is gone belongs first to the repository that was claimed, then to the one around it. */
function repositoriesToMatch({ context, store }: Runtime, { checkout, claim }: ImportRequest): Checkout[] {
  const ofUnmatched = "session_id IN unmatched";
  const folders = store.column<string>(
    `SELECT cwd FROM sessions WHERE id IN unmatched UNION SELECT path FROM edits WHERE ${ofUnmatched} AND checkout_id IS NULL`,
  );
  const around = [...new Set([...new Set(folders.filter(isLocal).map(dirname))].map(nearestOnDisk))].map(findCheckout);
  const visited = store.column<number>(`SELECT DISTINCT checkout_id FROM visits WHERE ${ofUnmatched}`);
  // A home folder that is a repository, for its dotfiles, holds every vanished project.
  const isHome = (each?: Checkout) => each?.root === context.home;
  const ordered = [
    claim ? checkout : undefined,
    ...around.filter((each) => !isHome(each)),
    checkout,
    ...visited.map((id) => checkoutOnDisk(store, id)),
  ].filter((each) => each !== undefined);
  return [...Map.groupBy(ordered, ({ commonDir }) => commonDir).values()].map(([first]) => first as Checkout);
}

const nearestOnDisk = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestOnDisk(dirname(path));

async function attribute(runtime: Runtime, checkout: Checkout, { progress }: ImportRequest) {
  const [since] = runtime.store.column<number | null>(
    `SELECT min(at) FROM checkouts JOIN edits ON checkout_id = checkouts.id
     WHERE repository = ? AND NOT open AND commit_id IS NULL`,
    checkout.commonDir,
  );
  if (!since) return [];
  const { attributePast } = await import("../attribution/past.ts");
  const onProgress = (done: number, total: number) => progress?.("Matching commits", done, total);
  const { commits, attributedCommits, addedLines, aiLines } = await attributePast(runtime, checkout, {
    since,
    onProgress,
  });
  return [
    { path: checkout.root, commits, attributed_commits: attributedCommits, added_lines: addedLines, ai_lines: aiLines },
  ];
}
