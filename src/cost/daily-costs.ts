import { rowsNotPricedBy, setCost } from "../store/daily-totals.ts";
import type { Store } from "../store/store.ts";
import { writeInSteps } from "../store/write-in-steps.ts";
import type { Prices } from "./prices.ts";
import { spendingWhere } from "./spending.ts";

/** Brings the costs in `activity` up to date with its tokens and these prices. */
export function priceDailyTotals(store: Store, prices: Prices): void {
  writeInSteps(store, rowsNotPricedBy(store, prices.digest), (row) => {
    const own = "session_id = ? AND day = ? AND model = ?";
    const { cost_usd, unpriced_tokens } = spendingWhere(store, prices, own, row.session_id, row.day, row.model);
    setCost(store, row, prices.digest, cost_usd, unpriced_tokens);
  });
}
