import * as z from "zod";
import { stats } from "../../usage/stats.ts";
import { filterOf, SCOPE } from "./history.ts";
import { query } from "./query.ts";

export const usageQueries = {
  stats: query({
    input: { ...SCOPE, by: z.enum(["day", "week", "month"]).optional(), survival: z.stringbool().optional() },
    run: (call, { by, survival, ...scope }) => stats(call.runtime, { ...filterOf(call, scope), by, survival }),
  }),
};
