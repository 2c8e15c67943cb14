import * as z from "zod";
import { filterOf } from "../../search/filter.ts";
import { stats } from "../../usage/stats.ts";
import { SCOPE } from "./history.ts";
import { query } from "./query.ts";

export const usageQueries = {
  stats: query({
    input: { ...SCOPE, by: z.enum(["day", "week", "month"]).optional(), survival: z.stringbool().optional() },
    run: (call, { by, survival, ...scope }) => stats(call.runtime, { ...filterOf(call, scope), by, survival }),
  }),
};
