/** The ways in which `stats` groups its cells into rows. */

import { basename, dirname } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { IS_TYPED } from "../model/hand-off.ts";
import { placeOf } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { DAY, localTime } from "../text/format.ts";
import { excerpt } from "../text/inert.ts";
import { type Cell, type Totals, totalsOf } from "./stats-cells.ts";

const PERIODS = {
  day: (day: string) => day,
  /** Named by its Monday. */
  week: (day: string) => daysAfter(day, -((new Date(day).getUTCDay() + 6) % 7)),
  month: (day: string) => day.slice(0, 7),
};

export const daysAfter = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);

export const periodOf = (unit: keyof typeof PERIODS, day: string): string => PERIODS[unit](day);

/** Oldest first. */
export function periodRows<Unit extends keyof typeof PERIODS>(unit: Unit, cells: Cell[]) {
  const periods = Map.groupBy(cells, ({ day }) => periodOf(unit, day));
  return [...periods.keys()]
    .sort()
    .map((name) => ({ [unit]: name, ...totalsOf(periods.get(name) ?? []) }) as Record<Unit, string> & Totals);
}

const dearestFirst = (a: Totals, b: Totals) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || busiestFirst(a, b);
const busiestFirst = (a: Totals, b: Totals) => b.prompts - a.prompts || b.output_tokens - a.output_tokens;

function rowsBy<Name extends object>(
  cells: Cell[],
  keyOf: (cell: Cell) => unknown,
  nameOf: (cell: Cell) => Name,
  allAdded?: number,
): (Name & Totals)[] {
  return [...Map.groupBy(cells, keyOf).values()]
    .map((group) => ({ ...nameOf(group[0] as Cell), ...totalsOf(group, allAdded) }))
    .sort(dearestFirst);
}

export const assistantRows = (work: Cell[], allAdded: number) =>
  rowsBy(
    work,
    (cell) => cell.assistant,
    ({ assistant = "" }) => ({ assistant }),
    allAdded,
  ).sort(busiestFirst);

export const modelRows = (work: Cell[], allAdded: number) =>
  rowsBy(
    work,
    (cell) => cell.model || null,
    ({ model }) => ({ model: model || null }),
    allAdded,
  ).sort(busiestFirst);

/**
 * Rows for cells that are each of one session. A session counts in one place, the one that `sessions` shows, so that the
 * rows add up. Lines count in their commit's repository, and in no branch if their session is not in the store.
 */
export function placeRows(store: Store, checkout: Checkout | undefined) {
  const sessions = new Map<unknown, SessionRow>();
  for (const row of store.all<SessionRow>("SELECT id, key, cwd, started_at FROM sessions"))
    sessions.set(row.id, row).set(row.key, row);
  const checkouts = store.all<{ root: string; repository: string }>("SELECT root, repository FROM checkouts");
  const repositories = new Map(checkouts.map(({ root, repository }) => [root, repository]));
  const places = new Map<SessionRow, ReturnType<typeof placeOf>>();
  const sessionOf = (cell: Cell) => sessions.get(cell.session_ids?.[0] ?? cell.session);
  function place(cell: Cell) {
    const session = sessionOf(cell);
    return session && places.getOrInsertComputed(session, () => placeOf(store, session, checkout));
  }
  const keyOf = (cell: Cell) => sessionOf(cell)?.key ?? cell.session ?? null;
  const branchOf = (cell: Cell) => place(cell)?.branch ?? null;
  const repositoryOf = (cell: Cell) => cell.repository ?? repositories.get(place(cell)?.root ?? "") ?? null;
  function pathOf(cell: Cell): string | null {
    const repository = repositoryOf(cell);
    return repository && basename(repository) === ".git" ? dirname(repository) : repository;
  }
  function describeSession(cell: Cell) {
    const session = sessionOf(cell);
    const first = `SELECT substr(text, 1, 2000) FROM prompts WHERE session_id = ? AND ${IS_TYPED} ORDER BY at LIMIT 1`;
    const [prompt] = store.column<string>(first, session?.id);
    return {
      session_id: keyOf(cell),
      assistant: cell.assistant,
      started_at: session ? localTime(session.started_at) : null,
      first_prompt: prompt ? excerpt(prompt, 120) : null,
    };
  }
  return {
    session: (work: Cell[], allAdded: number) => rowsBy(work, keyOf, describeSession, allAdded),
    branch: (work: Cell[], allAdded: number) =>
      rowsBy(
        work,
        (cell) => `${branchOf(cell)} ${repositoryOf(cell)}`,
        (cell) => ({ branch: branchOf(cell), repo_path: pathOf(cell) }),
        allAdded,
      ),
    repo: (cells: Cell[]) => rowsBy(cells, repositoryOf, (cell) => ({ repo_path: pathOf(cell) })),
  };
}
