/** Searches the turns that teammates shared. They are in no index, so they are read through. */

import { partsOf } from "../attribution/notes/conversation.ts";
import { sharedSessions } from "../attribution/queries/shared-turns.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Period } from "./period.ts";
import { matcherOf } from "./query.ts";

/** The turns that have every term, latest first, each with the part that has most of them. */
export function sharedMatches(
  runtime: Runtime,
  checkout: Checkout | undefined,
  terms: string[],
  filter: Period & { assistant?: string },
) {
  const { since = 0, until = Infinity, assistant } = filter;
  const matchers = terms.map((term) => matcherOf([term]));
  const count = (text: string) => matchers.filter((matcher) => text.search(matcher) >= 0).length;
  return sharedSessions(runtime, checkout)
    .filter((session) => !assistant || session.assistant === assistant)
    .flatMap((session) => session.turns.map((turn) => ({ session, turn })))
    .filter(({ turn }) => turn.at >= since && turn.at < until)
    .flatMap(({ session, turn }) => {
      const fields = [["prompt", turn.prompt] as const, ...partsOf(turn), ["path", turn.files.join(", ")] as const];
      if (count(fields.map(([, text]) => text).join("\n")) < terms.length) return [];
      const [matched, text] = fields.reduce((best, field) => (count(field[1]) > count(best[1]) ? field : best));
      return { session, turn, matched, text };
    })
    .sort((a, b) => b.turn.at - a.turn.at);
}
