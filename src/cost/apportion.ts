/** Arithmetic on spending that loses nothing: whole tokens, and whole billionths of a dollar. */
import { type Spending, sumSpending } from "./spending.ts";

export const TOKEN_COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;
const COUNTS = ["unpriced_tokens", ...TOKEN_COUNTS] as const;

/** Parts in proportion to the weights, which add up to the whole. */
export function apportion<Key>(whole: Spending, weights: Map<Key, number>): [Key, Spending][] {
  const total = weights.values().reduce((sum, weight) => sum + weight, 0);
  let reached = 0;
  return [...weights].map(([key, weight]) => {
    const [from, to] = [reached / total, (reached + weight) / total];
    reached += weight;
    const slice = (count: number) => Math.round(count * to) - Math.round(count * from);
    const part = { ...whole, cost_usd: whole.cost_usd && slice(whole.cost_usd * 1e9) / 1e9 };
    for (const name of COUNTS) part[name] = slice(whole[name]);
    return [key, part];
  });
}

export function remainder(whole: Spending, part: Spending): Spending {
  const rest = { ...whole, cost_usd: Math.max(0, (whole.cost_usd ?? 0) - (part.cost_usd ?? 0)) };
  for (const name of COUNTS) rest[name] -= part[name];
  const hasPriced = TOKEN_COUNTS.reduce((sum, name) => sum + rest[name], 0) > rest.unpriced_tokens;
  return sumSpending([{ ...rest, cost_usd: hasPriced ? rest.cost_usd : null }]);
}
