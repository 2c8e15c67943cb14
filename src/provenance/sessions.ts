/** Sessions as `sessions`, `show` and the MCP tools give them. */

import type { Checkout } from "../git/checkout.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { callsOf } from "../store/calls.ts";
import { placeOf, recentSessions } from "../store/find-sessions.ts";
import { PENDING_MS, promptsOf } from "../store/prompts.ts";
import type { SessionRow } from "../store/rows.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { localTime } from "../text/format.ts";
import { excerpt } from "../text/inert.ts";

const timesOf = ({ started_at, active_at, ended_at }: SessionRow) => ({
  started_at: localTime(started_at),
  last_active: localTime(active_at),
  ended_at: ended_at === null ? null : localTime(ended_at),
});

/** The latest sessions of a repository or, with none, of all. */
export function listSessions({ context, store }: Runtime, checkout: Checkout | undefined, limit = 10) {
  const sessions = recentSessions(store, checkout, limit).map((session) => {
    const { root, branch } = placeOf(store, session, checkout);
    const { total, pending, first } = store.get<{ total: number; pending: number; first: string | null }>(
      `SELECT count(*) AS total, min(at), substr(text, 1, 2000) AS first,
         count(*) FILTER (WHERE at > ? AND EXISTS (SELECT 1 FROM pending JOIN checkouts ON checkouts.id = checkout_id
           WHERE prompt_id = prompts.id AND repository = coalesce(?, repository))) AS pending
       FROM prompts WHERE session_id = ?`,
      ...[context.now() - PENDING_MS, checkout?.commonDir, session.id],
    ) ?? { total: 0, pending: 0, first: null };
    return {
      session_id: session.key,
      assistant: session.assistant,
      repo_path: root,
      branch,
      ...timesOf(session),
      total_prompts: total,
      uncommitted_prompts: pending,
      first_prompt: first && excerpt(first, 120),
    };
  });
  return { repo_path: checkout?.root ?? null, sessions };
}

export function sessionSummary({ store }: Runtime, session: SessionRow, checkout?: Checkout) {
  const { root, branch } = placeOf(store, session, checkout);
  const calls = callsOf(store, session.id);
  const shown = (path: string) => pathWithin(root, path) ?? pathWithin(root, realPath(path)) ?? path;
  const commits = new Map(
    store
      .all<{ prompt_id: number; commit_id: string }>(
        `SELECT prompt_id, commit_id FROM prompts JOIN carried ON prompt_id = prompts.id WHERE session_id = ?
         ORDER BY repeated DESC, carried.at DESC`,
        session.id,
      )
      .map((row) => [row.prompt_id, row.commit_id]),
  );
  const prompts = promptsOf(store, session.id).map(({ id, at, text, reply }) => ({
    id: String(id),
    timestamp: localTime(at),
    text,
    reply,
    committed: commits.has(id),
    commit_hash: commits.get(id) ?? null,
  }));
  const written = store.column<string>(
    `SELECT DISTINCT iif(root IS NULL OR root = ?2, path, root || '/' || path)
     FROM edits LEFT JOIN checkouts ON checkouts.id = checkout_id WHERE session_id = ?1 ORDER BY 1`,
    ...[session.id, root],
  );
  const targets = (kind: string) => calls.flatMap((call) => (call.kind === kind && call.target ? [call.target] : []));
  return {
    session_id: session.key,
    assistant: session.assistant,
    model: session.model,
    repo_path: root,
    branch,
    ...timesOf(session),
    prompt_count: prompts.length,
    prompts,
    files_written: written,
    files_read: [...new Set(targets("read"))].map(shown).sort(),
    tools_used: Object.fromEntries(
      [...Map.groupBy(calls, (call) => call.tool)].map(([tool, own]) => [tool, own.length]),
    ),
    bash_commands_sample: targets("shell")
      .slice(0, 10)
      .map((command) => excerpt(command, 120)),
  };
}

export type SessionSummary = ReturnType<typeof sessionSummary>;
