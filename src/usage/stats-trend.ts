import { sumSpending } from "../cost/spending.ts";
import type { Cell } from "./stats-cells.ts";
import { daysAfter, periodOf } from "./stats-rows.ts";

/** As many as a chart has room for in 80 columns. */
const MOST_STEPS = 70;

/** The cost of each day or week from `from` to `to`, which is the last that has any. */
export interface Trend {
  unit: "day" | "week";
  from: string;
  to: string;
  cost_usd: number[];
}

/** `activity` is in order of days. Null if nothing has a price. */
export function trendOf(activity: Cell[]): Trend | null {
  const priced = activity.filter((cell) => cell.cost_usd);
  const [first, last] = [priced[0]?.day, priced.at(-1)?.day];
  if (!first || !last) return null;
  const unit = daysAfter(first, MOST_STEPS) > last ? "day" : "week";
  const steps = [periodOf(unit, last)];
  while (steps.length < MOST_STEPS && (steps[0] as string) > first)
    steps.unshift(daysAfter(steps[0] as string, unit === "day" ? -1 : -7));
  const own = Map.groupBy(priced, ({ day }) => steps.findLast((step) => step <= day));
  const costs = steps.map((step) => sumSpending(own.get(step) ?? []).cost_usd ?? 0);
  return { unit, from: steps[0] as string, to: last, cost_usd: costs };
}
