import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { AnswerOf, QueryName } from "../queries/queries.ts";
import { addressOf, type Parameters, type Trouble } from "../requests.ts";
import { currentRoute } from "./route.ts";
import { saved } from "./saved.ts";

/** While it is `loading`, `answer` is the one to the last parameters. */
export interface Asked<Answer> {
  answer?: Answer;
  trouble?: Trouble;
  loading: boolean;
}

interface Reply {
  address: string;
  text: string;
  answer?: unknown;
  trouble?: Trouble;
}

const FOLLOW_MS = 2000;
const REPLIES_KEPT = 40;
const STOPPED = { error: "The server has stopped", hint: "Run `convtrack ui` again, and open the address it prints." };

/** The latest answers, so that Back draws at once. Each is still asked for again. */
const kept = new Map<string, Reply>();

/** An answer that has not changed is the same object, so nothing is drawn again. */
async function ask(address: string, signal: AbortSignal): Promise<Reply> {
  try {
    const response = await fetch(`api/${address}`, { signal });
    const text = await response.text();
    if (!response.ok) return { address, text, trouble: JSON.parse(text) };
    const before = kept.get(address);
    const reply = before?.text === text ? before : { address, text, answer: JSON.parse(text) };
    kept.delete(address);
    kept.set(address, reply);
    for (const oldest of [...kept.keys()].slice(0, -REPLIES_KEPT)) kept.delete(oldest);
    return reply;
  } catch {
    return { address, text: "", trouble: STOPPED };
  }
}

let waiting = 0;

export const isWaiting = (): boolean => waiting > 0;

function countWaiting(change: number): void {
  waiting += change;
  document.querySelector("main")?.setAttribute("aria-busy", String(isWaiting()));
}

/** Whether a link that needs this query would lead anywhere. A report holds only some answers. */
export const canAsk = (name: QueryName, parameters?: Parameters): boolean =>
  !saved || addressOf(name, parameters) in saved.answers;

/**
 * Asks again when the parameters change. With none, it asks nothing.
 * With `follow`, it also asks every two seconds while the page can be seen, and keeps its answer if that fails.
 */
export function useQuery<Name extends QueryName>(
  name: Name,
  parameters: Parameters | undefined,
  { follow = false } = {},
): Asked<AnswerOf<Name>> {
  const address = parameters && addressOf(name, { repo: currentRoute().route.repo, ...parameters });
  const [last, setLast] = useState<Reply>();
  const reply = address && last?.address !== address ? (kept.get(address) ?? last) : last;
  const loading = !!address && !saved && reply?.address !== address;

  useLayoutEffect(() => {
    if (!address || saved) return;
    const controller = new AbortController();
    ask(address, controller.signal).then((next) => controller.signal.aborted || setLast(next));
    return () => controller.abort();
  }, [address]);

  useLayoutEffect(() => {
    if (!loading) return;
    countWaiting(1);
    return () => countWaiting(-1);
  }, [loading]);

  useEffect(() => {
    if (!address || saved || !follow) return;
    const controller = new AbortController();
    let timer = setTimeout(async function again() {
      const next = document.hidden ? undefined : await ask(address, controller.signal);
      if (controller.signal.aborted) return;
      if (next?.answer) setLast(next);
      if (next?.trouble !== STOPPED) timer = setTimeout(again, FOLLOW_MS);
    }, FOLLOW_MS);
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [address, follow]);

  if (!address) return { loading: false };
  if (!saved)
    return { answer: reply?.answer as AnswerOf<Name>, trouble: loading ? undefined : reply?.trouble, loading };
  const answer = saved.answers[address] as AnswerOf<Name> | undefined;
  return answer ? { answer, loading: false } : { trouble: { error: "This report does not hold that" }, loading: false };
}
