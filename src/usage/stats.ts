import { warningsOf } from "../attribution/git-program-workspace.ts";
import { openNotes } from "../attribution/notes-workspace.ts";
import { currentTally, storedTally, type Tally } from "../attribution/queries/share.ts";
import { loadConfig } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import { workTrees } from "../git/linked.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Filter, SESSIONS_OF_REPOSITORY } from "../search/search.ts";
import { catchUp } from "../search/search-index.ts";
import { dayOf } from "../store/daily-totals.ts";
import { Failure } from "../system/failure.ts";

export interface Totals {
  sessions: number;
  prompts: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  ai_lines: number;
  /** Lines that anyone added, in the commits of the month or else of the whole period. */
  added_lines: number;
  /** From 0 to 1, or null if no line was added. */
  ai_share: number | null;
}

export interface Stats {
  repo_path: string | null;
  total: Totals;
  /** The commits whose lines are `added_lines`. Those that were not recorded may hold more lines by assistants. */
  share_of: {
    since: string | null;
    commits: number;
    unrecorded_commits: number;
    unrecorded_lines: number;
    unreadable_commits: number;
  };
  by_assistant: (Totals & { assistant: string })[];
  by_model: (Totals & { model: string | null })[];
  by_month: (Totals & { month: string })[];
  warnings: string[];
}

const SUMS = [
  "prompts",
  "input_tokens",
  "output_tokens",
  "cache_read_tokens",
  "cache_write_tokens",
  "ai_lines",
] as const;

/** What one assistant did with one model in one month. */
interface Cell extends Partial<Pick<Totals, (typeof SUMS)[number]>> {
  assistant: string;
  model: string | null;
  month: string;
  session_ids?: number[];
}

/** Of one repository, or of all. One that cannot be counted now gives the figures that it last had. */
async function talliesOf(runtime: Runtime, only: Checkout | undefined, warnings: string[]): Promise<Tally[]> {
  const { context, store } = runtime;
  const known = store.all<{ root: string; repository: string }>("SELECT root, repository FROM checkouts");
  const tallies: Tally[] = [];
  for (const repository of only ? [only.commonDir] : new Set(known.map((row) => row.repository))) {
    const roots = known.flatMap((row) => (row.repository === repository ? row.root : []));
    const checkout = only ?? workTrees(repository, roots)[0];
    let tally: Tally | undefined;
    try {
      const config = loadConfig(context, checkout);
      const workspace = checkout && config.settings.enabled ? openNotes(runtime, checkout, config) : undefined;
      tally = workspace && (await currentTally(workspace));
      if (workspace) warnings.push(...warningsOf(workspace).map((warning) => `${checkout?.root}: ${warning}`));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      warnings.push(`${checkout?.root}: ${error.message}`);
    }
    tallies.push(tally ?? storedTally(store, repository));
  }
  return tallies;
}

export async function stats(runtime: Runtime, { checkout, assistant, since, until }: Filter): Promise<Stats> {
  const { store } = runtime;
  catchUp(store);
  const activity = store.all<Cell & { ids: string }>(
    `SELECT assistant, nullif(model, '') AS model, substr(day, 1, 7) AS month, sum(prompts) AS prompts,
       sum(input) AS input_tokens, sum(output) AS output_tokens, sum(cache_read) AS cache_read_tokens,
       sum(cache_write) AS cache_write_tokens, json_group_array(session_id) AS ids
     FROM activity
     WHERE day BETWEEN ?2 AND ?3 ${checkout ? `AND +session_id IN (${SESSIONS_OF_REPOSITORY})` : ""}
     GROUP BY assistant, activity.model, month`,
    ...[checkout?.commonDir, since === undefined ? "0" : dayOf(since), until === undefined ? "a" : dayOf(until - 1)],
  );
  for (const cell of activity) cell.session_ids = JSON.parse(cell.ids);
  const warnings: string[] = [];
  const tallies = await talliesOf(runtime, checkout, warnings);
  const commits = tallies
    .flatMap((tally) => tally.commits)
    .filter(({ at }) => at >= (since ?? 0) && at < (until ?? Infinity));
  const months = [...Map.groupBy(commits, ({ at }) => dayOf(at).slice(0, 7))];
  const credits = months.flatMap(([month, own]) =>
    own.flatMap((commit) => commit.credits.map((each) => ({ ...each, month }))),
  );
  const cells: Cell[] = [...activity, ...credits].filter((cell) => (assistant ?? cell.assistant) === cell.assistant);
  const added = new Map(months.map(([month, own]) => [month, addedBy(own)]));
  const allAdded = addedBy(commits);
  const unrecorded = commits.filter(({ recorded, added }) => !recorded && added);
  const unreadable = commits.filter(({ added }) => added === null).length;
  const began = Math.min(...tallies.map((tally) => tally.since ?? Infinity));

  const busiestFirst = (a: Totals, b: Totals) => b.prompts - a.prompts || b.output_tokens - a.output_tokens;
  const byMonth = Map.groupBy(cells, (cell) => cell.month);
  return {
    repo_path: checkout?.root ?? null,
    total: totalsOf(cells, allAdded),
    share_of: {
      since: began < Infinity ? new Date(Math.max(began, since ?? 0)).toISOString() : null,
      commits: commits.length - unreadable,
      unrecorded_commits: unrecorded.length,
      unrecorded_lines: addedBy(unrecorded),
      unreadable_commits: unreadable,
    },
    by_assistant: [...Map.groupBy(cells, (cell) => cell.assistant)]
      .map(([name, group]) => ({ assistant: name, ...totalsOf(group, allAdded) }))
      .sort(busiestFirst),
    by_model: [...Map.groupBy(cells, (cell) => cell.model || null)]
      .map(([model, group]) => ({ model, ...totalsOf(group, allAdded) }))
      .sort(busiestFirst),
    by_month: [...new Set([...byMonth.keys(), ...added.keys()])]
      .sort()
      .map((month) => ({ month, ...totalsOf(byMonth.get(month) ?? [], added.get(month) ?? 0) })),
    warnings,
  };
}

const addedBy = (commits: Tally["commits"]): number => commits.reduce((sum, { added }) => sum + (added ?? 0), 0);

function totalsOf(cells: Cell[], addedLines: number): Totals {
  const sums = Object.fromEntries(SUMS.map((name) => [name, cells.reduce((sum, cell) => sum + (cell[name] ?? 0), 0)]));
  const ids = new Set(([] as number[]).concat(...cells.map((cell) => cell.session_ids ?? [])));
  const totals = { sessions: ids.size, ...sums, added_lines: addedLines } as Totals;
  return { ...totals, ai_share: addedLines ? Number((totals.ai_lines / addedLines).toFixed(4)) : null };
}
