import { dollars } from "../../text/format.ts";
import { daysAfter } from "../../usage/stats-rows.ts";
import { DAYS_IN, type Trend } from "../../usage/stats-trend.ts";
import type { Colors } from "../terminal.ts";

const BLOCKS = " ▁▂▃▄▅▆▇█";
const HEIGHT = 3;
const WIDEST_STEP = 4;

/** A bar for each day or week, as many of the latest as fit. Nothing if there are too few to make a trend. */
export function trendChart(trend: Trend | null, { cyan, dim }: Colors, width: number): string {
  if (!trend || trend.cost_usd.filter(Boolean).length < 2) return "";
  const costs = trend.cost_usd.slice(-width);
  const from = daysAfter(trend.from, (trend.cost_usd.length - costs.length) * DAYS_IN[trend.unit]);
  const most = Math.max(...costs);
  const step = Math.min(WIDEST_STEP, Math.floor(width / costs.length));
  const bars = Array.from({ length: HEIGHT }, (_, row) => {
    const block = (cost: number) => {
      const eighths = Math.ceil((cost / most) * HEIGHT * 8) - (HEIGHT - 1 - row) * 8;
      return BLOCKS.charAt(Math.max(0, Math.min(8, eighths)));
    };
    const line = costs.map((cost) =>
      block(cost)
        .repeat(Math.max(1, step - 1))
        .padEnd(step),
    );
    return cyan(line.join("").trimEnd());
  });
  const gap = costs.length * step - Number(step > 1) - from.length - trend.to.length;
  return [
    dim(`Cost by ${trend.unit}, up to ${dollars(most)}`),
    ...bars,
    dim(from + (gap > 3 ? " ".repeat(gap) : " to ") + trend.to),
  ].join("\n");
}
