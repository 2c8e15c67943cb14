import * as z from "zod";
import { listSessions } from "../../provenance/sessions.ts";
import { query } from "./query.ts";

export const historyQueries = {
  sessions: query({
    input: { limit: z.coerce.number().int().min(1).optional() },
    run: ({ runtime, checkout }, filter) => listSessions(runtime, checkout, filter),
  }),
};
