import { loadPrices } from "../cost/prices.ts";
import { costOf, sessionSpending } from "../cost/spending.ts";
import { listSessions } from "../provenance/sessions.ts";
import { sessionByKey } from "../store/find-sessions.ts";

/** What `sessions` and its MCP tool give: the latest sessions, each with its cost. */
export function pricedSessions(...[runtime, ...filter]: Parameters<typeof listSessions>) {
  const { context, store } = runtime;
  const list = listSessions(runtime, ...filter);
  const prices = loadPrices(context);
  const spent = (key: string) => sessionSpending(store, prices, sessionByKey(store, key)?.id ?? 0);
  return { ...list, sessions: list.sessions.map((session) => ({ ...session, ...costOf(spent(session.session_id)) })) };
}
