/** A teammate's session as `show --turn` gives one's own, as far as it was shared. */

import type { SharedTurn } from "../attribution/notes/conversation.ts";
import { findSharedSession } from "../attribution/queries/shared-turns.ts";
import { costOf } from "../cost/spending.ts";
import type { Checkout } from "../git/checkout.ts";
import { describeCommits } from "../git/installed/history.ts";
import { findGit, offline } from "../git/program.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { findSession } from "../store/find-sessions.ts";
import { Failure } from "../system/failure.ts";
import { localTime } from "../text/format.ts";
import { excerpt } from "../text/inert.ts";
import { parseTurnRange, type SessionTurns } from "./session-details.ts";

/** Undefined if the prefix names a session of the store's, or no shared one. With no range, every shared turn. */
export function sharedSessionTurns(runtime: Runtime, checkout: Checkout | undefined, prefix?: string, range?: string) {
  if (!checkout || !prefix || findSession(runtime.store, prefix)) return undefined;
  const found = findSharedSession(runtime, checkout, prefix);
  if (!found) return undefined;
  const [first, last] = range === undefined ? [0, Infinity] : parseTurnRange(range);
  const wanted = found.turns.filter(({ number }) => number >= first && number <= last);
  if (wanted.length === 0) {
    const numbers = found.turns.map(({ number }) => number).join(", ");
    throw new Failure(`Turn ${range} was not shared`, { hint: `These were: ${excerpt(numbers, 200)}.` });
  }
  const git = findGit(runtime.context, checkout.root);
  const headers = git ? describeCommits(offline(git), [...new Set(wanted.flatMap(({ commits }) => commits))]) : [];
  const turns = wanted.map((turn) => ({
    ...wholeTurn(turn),
    commits: headers
      .filter(({ id }) => turn.commits.includes(id))
      .map(({ id, subject, authoredAt }) => ({
        commit_hash: id,
        subject: excerpt(subject, 300),
        timestamp: localTime(authoredAt),
        prompt_numbers: wanted.flatMap(({ commits, number }) => (commits.includes(id) ? number : [])),
      })),
  }));
  return { session_id: found.session, assistant: found.assistant, shared_by: found.remote, turns };
}

/** The times of a turn's parts are not shared, so each has the turn's. */
function wholeTurn({ number, at, prompt, intents, reply }: SharedTurn): Omit<SessionTurns["turns"][number], "commits"> {
  const { title = excerpt(prompt, 100), source = "prompt", request = null, proposal = null } = intents[0] ?? {};
  const distinct = (texts: (string | null | undefined)[]) =>
    [...new Set(texts)].flatMap((text) => (text ? { at, text } : []));
  const decisions = new Map(intents.flatMap((intent) => intent.decisions).map((each) => [each.text, each]));
  return {
    number,
    timestamp: localTime(at),
    prompt,
    intent: { title, source, request, proposal },
    decisions: [...decisions.values()].map((decision, index) => ({ ...decision, at, number: number + index + 1 })),
    plans: distinct(intents.map(({ plan }) => plan?.text)),
    remarks: distinct(intents.map(({ step }) => step)).map((step) => ({ ...step, kind: "step" })),
    edits: [],
    reply,
    ...costOf(),
  };
}
