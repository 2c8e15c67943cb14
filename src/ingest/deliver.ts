/** Works through the queue. The caller holds the worker's lock, so no part is in two processes' hands. */

import { WITHHELD } from "../config/variables.ts";
import { type Runtime, sessionContext } from "../runtime/runtime.ts";
import { sessionById } from "../store/find-sessions.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { retryAfter } from "../system/http.ts";
import { DAY, HOUR } from "../text/format.ts";
import { excerpt } from "../text/inert.ts";
import { type Answer, submit } from "./endpoint.ts";
import { type Content, pack, requestFor, sizeOf } from "./parts.ts";
import { type Policy, policyFor } from "./policy.ts";
import { contentOf, logOutcome, type PartRow, saveParts, unsentParts, updatePart } from "./queue.ts";

export interface Delivery {
  sent: number;
  /** Why an endpoint could not be reached. */
  offline?: string;
  /** Why some parts cannot be sent by this process. */
  held?: string;
}

export interface DeliverOptions {
  /** A person is waiting: send everything now, whatever its state, with no limit on the run. */
  now?: boolean;
  sessionId?: number;
}

/** smart-ingest answers only when its extraction is done, which it allows 140 seconds. */
const EXTRACTION_MS = 150_000;

/** Back-off passes `EXTRACTION_MS` after this many attempts, so a job that is still unfinished has died. */
const ATTEMPTS_TO_OUTLAST_A_JOB = 3;

const SMALLEST_SPLIT_BYTES = 400;

export async function deliver(runtime: Runtime, options: DeliverOptions = {}): Promise<Delivery> {
  const { context, store } = runtime;
  const started = context.now();
  const queue = unsentParts(store, options.sessionId);
  const delivery: Delivery = { sent: 0 };
  const routes = new Map<string, Policy | Failure>();
  /** Destinations that are down or busy, and sessions whose next part must wait for an earlier one. */
  const stopped = new Set<string | number>();
  let retries = 0;
  if (!options.now)
    for (const part of queue) if (part.throttled && part.due_at > started) stopped.add(part.destination);

  for (let part = queue.shift(); part; part = queue.shift()) {
    const { session_id: sessionId, destination } = part;
    if (stopped.has(destination) || stopped.has(sessionId) || (part.state !== "waiting" && !options.now)) continue;
    const policy = routes.getOrInsertComputed(`${sessionId} ${destination}`, () =>
      routeFor(runtime, sessionId, destination, options.now),
    );
    if (policy instanceof Failure) {
      delivery.held ??= policy.message;
      continue;
    }
    const limits = limitsOf(policy);
    const left = options.now ? Infinity : started + limits.runMs - context.now();
    // A request that the end of the run would cut short would waste an attempt.
    const outOfTime = left < Math.min(limits.requestMs, limits.runMs / 2);
    if (!options.now && (outOfTime || part.due_at > context.now() || (part.attempts && ++retries > limits.retries))) {
      stopped.add(sessionId);
      continue;
    }
    const content = contentOf(store, part);
    if (!content) continue;
    const timeoutMs = Math.min(limits.requestMs, left);
    const answer =
      veto(policy, content) ??
      (await submit(policy.destination, requestFor(content, part.number), Boolean(part.reprocess), timeoutMs));
    const halves = answer.type === "too-large" && split(runtime, part, content);
    if (halves) {
      queue.unshift(...halves);
      continue;
    }
    const next = afterAnswer(part, answer, policy, context.now());
    updatePart(store, next);
    const outcome =
      answer.type === "stored" ? `captured:job_${excerpt(answer.job, 40)}` : `error:${answer.type}:${next.trouble}`;
    logOutcome(context, content.heading, `${outcome} part=${part.number}`);
    if (answer.type === "stored") delivery.sent++;
    if (answer.type === "offline") delivery.offline = next.trouble ?? undefined;
    if (answer.type === "offline" || next.throttled) stopped.add(destination);
    else if (next.state === "waiting" && !options.now) stopped.add(sessionId);
  }
  return delivery;
}

/** The settings under which this process can send to a part's destination: the session's, or else its own. */
export function routeFor(runtime: Runtime, sessionId: number, fingerprint: string, ownFirst = false): Policy | Failure {
  const session = sessionById(runtime.store, sessionId);
  const contexts = session ? [sessionContext(runtime.context, session), runtime.context] : [];
  try {
    for (const context of ownFirst ? contexts.reverse() : contexts) {
      const policy = session && policyFor({ ...runtime, context }, session);
      if (policy?.destination.fingerprint === fingerprint && policy.destination.key !== WITHHELD) return policy;
    }
  } catch (error) {
    return error instanceof Failure ? error : new Failure(messageOf(error));
  }
  return new Failure(
    "ingest is off or points elsewhere here; run `convtrack ingest --retry` where its URL and key are set",
  );
}

/** A part can wait for days, and a pattern may have been added since it was saved. */
function veto({ settings, rules }: Policy, { turns }: Content): Answer | undefined {
  const rule = rules.restricted.find(({ matches }) => turns.flat().some(({ text }) => matches(text)));
  if (!rule || !settings["ingest.skipRestricted"]) return undefined;
  return { type: "refused", trouble: `it holds restricted content (${rule.label})` };
}

function limitsOf({ destination, settings, sources }: Policy) {
  const isSlow = /\/(smart-ingest|rest-api\/ingest)\/?$/.test(destination.url) && !sources["ingest.fetchTimeoutMs"];
  return {
    requestMs: isSlow ? EXTRACTION_MS : settings["ingest.fetchTimeoutMs"],
    runMs: isSlow && !sources["ingest.hardTimeoutMs"] ? 2 * EXTRACTION_MS : settings["ingest.hardTimeoutMs"],
    retries: settings["ingest.retryBatchSize"],
  };
}

/** Replaces a part with smaller ones, unless it is so small that size cannot be the real trouble. */
function split({ store }: Runtime, part: PartRow, { heading, turns }: Content): PartRow[] | undefined {
  const size = sizeOf(turns.flat());
  if (size < SMALLEST_SPLIT_BYTES) return undefined;
  const largestTurn = turns.reduce((largest, turn) => Math.max(largest, sizeOf(turn)), 0);
  const limit = Math.max(Math.ceil(size * 0.6), turns.length > 1 ? largestTurn : 0);
  const pieces = pack(turns, limit).map((each, index) => ({
    number: `${part.number}.${index + 1}`,
    content: { heading, turns: each },
  }));
  return store.transaction(() =>
    store.run("DELETE FROM ingest_parts WHERE id = ?", part.id)
      ? saveParts(store, part.session_id, part.destination, pieces)
      : [],
  );
}

function afterAnswer(part: PartRow, answer: Answer, { settings, redact }: Policy, now: number): PartRow {
  if (answer.type === "stored") return { ...part, state: "sent", throttled: 0, trouble: null };
  const trouble = excerpt(redact(answer.trouble), 160);
  if (answer.type === "offline") return { ...part, trouble };
  const attempts = part.attempts + 1;
  if (answer.type === "refused" || answer.type === "too-large") {
    return { ...part, state: "refused", attempts, throttled: 0, trouble };
  }
  const failure = answer.type === "failed" ? answer : undefined;
  const asked = retryAfter(failure?.retryAfter, now);
  const backOff = Math.min(30_000 * 4 ** (attempts - 1), 6 * HOUR);
  return {
    ...part,
    state: attempts < settings["ingest.retryMaxAttempts"] ? "waiting" : "exhausted",
    attempts,
    due_at: now + (asked === undefined ? backOff : Math.min(Math.max(asked, 1000), DAY)),
    throttled: asked === undefined ? 0 : 1,
    reprocess: part.reprocess || (failure ? failure.reprocess : attempts >= ATTEMPTS_TO_OUTLAST_A_JOB) ? 1 : 0,
    trouble,
  };
}
