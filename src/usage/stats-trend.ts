import { rounded } from "../cost/spending.ts";
import { DAY } from "../text/format.ts";
import type { Cell } from "./stats-cells.ts";
import { daysAfter, periodOf } from "./stats-rows.ts";

/** As many as a chart has room for in 80 columns. */
const MOST_STEPS = 70;

export const DAYS_IN = { day: 1, week: 7 };

/** The cost of each day or week from `from` to `to`, which is the last day that has any. */
export interface Trend {
  unit: keyof typeof DAYS_IN;
  from: string;
  to: string;
  cost_usd: number[];
}

/** `activity` is in order of days. Null if nothing has a price. */
export function trendOf(activity: Cell[]): Trend | null {
  const priced = activity.filter((cell) => cell.cost_usd);
  const [first, to] = [priced[0]?.day, priced.at(-1)?.day];
  if (!first || !to) return null;
  const unit = daysAfter(first, MOST_STEPS) > to ? "day" : "week";
  const earliest = daysAfter(to, (1 - MOST_STEPS) * DAYS_IN[unit]);
  const isTooLong = first < earliest;
  const from = periodOf(unit, isTooLong ? earliest : first);
  const start = Date.parse(from);
  const stepOf = (day: string) => Math.floor((Date.parse(day) - start) / DAY / DAYS_IN[unit]);
  const costs: number[] = Array(stepOf(to) + 1).fill(0);
  for (const { day, cost_usd } of priced) {
    const step = stepOf(day);
    if (step >= 0) costs[step] = (costs[step] ?? 0) + (cost_usd ?? 0);
  }
  return { unit, from, to, cost_usd: costs.map(rounded) };
}
