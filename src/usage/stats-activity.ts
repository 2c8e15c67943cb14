/** Prompts, tokens and cost as cells, from the store's daily totals. */
import { type Filter, SESSIONS_OF_REPOSITORY } from "../search/search.ts";
import type { Store } from "../store/store.ts";
import { type Cell, daysOf, passing } from "./stats-cells.ts";

type Days = [first: string, last: string];

function sums(
  store: Store,
  { checkout, assistant }: Filter,
  days: Days,
  groups: "day, assistant, model" | "session_id",
): Cell[] {
  // With the plus, rows are read in the order of their sessions, which saves sorting them.
  const day = groups === "session_id" ? "+day" : "day";
  const rows = store.all<Cell & { session_ids: string }>(
    `SELECT day, assistant, model, sum(prompts) AS prompts, sum(input) AS input_tokens, sum(output) AS output_tokens,
       sum(cache_read) AS cache_read_tokens, sum(cache_write) AS cache_write_tokens, sum(cost_usd) AS cost_usd,
       sum(unpriced) AS unpriced_tokens, json_group_array(session_id) AS session_ids
     FROM activity
     WHERE ${day} BETWEEN ?2 AND ?3 AND assistant = coalesce(?4, assistant)
       ${checkout ? `AND EXISTS (${SESSIONS_OF_REPOSITORY} AND session_id = activity.session_id)` : ""}
     GROUP BY ${groups}`,
    ...[checkout?.commonDir, ...days, assistant],
  );
  for (const row of rows) row.session_ids = JSON.parse(row.session_ids);
  return rows;
}

export const sessionCells = (store: Store, filter: Filter): Cell[] => sums(store, filter, daysOf(filter), "session_id");

/** The days before the last are summed once, and kept until a trigger says that one of them has changed. */
function allDays(store: Store, { checkout }: Filter): Cell[] {
  const repository = checkout?.commonDir ?? "";
  const before = store.revision;
  const [first, last] = daysOf({});
  const find = "SELECT until, cells FROM past_days WHERE repository = ?";
  const { until = first, cells: kept = "[]" } = store.get<{ until: string; cells: string }>(find, repository) ?? {};
  const recent = sums(store, { checkout }, [until, last], "day, assistant, model");
  const cells = (JSON.parse(kept) as Cell[]).filter(({ day }) => day < until).concat(recent);
  if (recent[0]?.day !== recent.at(-1)?.day) {
    const values = [repository, cells.at(-1)?.day, JSON.stringify(cells)];
    // No trigger would tell of a change that came in between.
    store.transaction(
      () => store.revision === before && store.run("REPLACE INTO past_days VALUES (?, ?, ?)", ...values),
    );
  }
  return cells;
}

/** One for each day, assistant and model, in that order. */
export const dailyCells = (store: Store, filter: Filter): Cell[] => allDays(store, filter).filter(passing(filter));
