/** The ways in which `stats` groups its cells into rows. */

import { DAY } from "../text/format.ts";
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

export function rowsBy<Name extends object>(
  cells: Cell[],
  keyOf: (cell: Cell) => unknown,
  nameOf: (cell: Cell) => Name,
  allAdded?: number,
): (Name & Totals)[] {
  return [...Map.groupBy(cells, keyOf).values()]
    .map((group) => Object.assign(nameOf(group[0] as Cell), totalsOf(group, allAdded)))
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
