import { lineShare } from "../attribution/queries/share.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Filter, SESSIONS_OF_REPOSITORY } from "../search/search.ts";
import { catchUp } from "../search/search-index.ts";
import { dayOf } from "../store/daily-totals.ts";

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
  by_assistant: (Totals & { assistant: string })[];
  by_model: (Totals & { model: string | null })[];
  by_month: (Totals & { month: string })[];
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

export function stats({ store }: Runtime, { checkout, assistant, since, until }: Filter): Stats {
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
  const { months, credits } = lineShare(store, { repository: checkout?.commonDir, since, until });
  const cells: Cell[] = [...activity, ...credits].filter((cell) => (assistant ?? cell.assistant) === cell.assistant);
  const added = new Map(months.map(({ month, added_lines }) => [month, added_lines]));
  const allAdded = months.reduce((sum, month) => sum + month.added_lines, 0);

  const busiestFirst = (a: Totals, b: Totals) => b.prompts - a.prompts || b.output_tokens - a.output_tokens;
  const byMonth = Map.groupBy(cells, (cell) => cell.month);
  return {
    repo_path: checkout?.root ?? null,
    total: totalsOf(cells, allAdded),
    by_assistant: [...Map.groupBy(cells, (cell) => cell.assistant)]
      .map(([name, group]) => ({ assistant: name, ...totalsOf(group, allAdded) }))
      .sort(busiestFirst),
    by_model: [...Map.groupBy(cells, (cell) => cell.model || null)]
      .map(([model, group]) => ({ model, ...totalsOf(group, allAdded) }))
      .sort(busiestFirst),
    by_month: [...new Set([...byMonth.keys(), ...added.keys()])]
      .sort()
      .map((month) => ({ month, ...totalsOf(byMonth.get(month) ?? [], added.get(month) ?? 0) })),
  };
}

function totalsOf(cells: Cell[], addedLines: number): Totals {
  const sums = Object.fromEntries(SUMS.map((name) => [name, cells.reduce((sum, cell) => sum + (cell[name] ?? 0), 0)]));
  const ids = new Set(([] as number[]).concat(...cells.map((cell) => cell.session_ids ?? [])));
  const totals = { sessions: ids.size, ...sums, added_lines: addedLines } as Totals;
  return { ...totals, ai_share: addedLines ? Number((totals.ai_lines / addedLines).toFixed(4)) : null };
}
