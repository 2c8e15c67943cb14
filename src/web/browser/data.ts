import { useEffect, useState } from "preact/hooks";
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

/** Whether a link that needs this query would lead anywhere. A report holds only some answers. */
export const canAsk = (name: QueryName, parameters?: Parameters): boolean =>
  !saved || addressOf(name, parameters) in saved.answers;

/** Asks again when the parameters change. With none, it asks nothing. */
export function useQuery<Name extends QueryName>(
  name: Name,
  parameters: Parameters | undefined,
): Asked<AnswerOf<Name>> {
  const address = parameters && addressOf(name, { repo: currentRoute().route.repo, ...parameters });
  const [last, setLast] = useState<{ address?: string; answer?: AnswerOf<Name>; trouble?: Trouble }>({});
  useEffect(() => {
    if (!address || saved) return;
    const controller = new AbortController();
    fetch(`api/${address}`, { signal: controller.signal })
      .then(async (response) => ({ [response.ok ? "answer" : "trouble"]: await response.json() }))
      .catch(() => ({ trouble: { error: "The server has stopped", hint: "Run `convtrack ui` again." } }))
      .then((result) => controller.signal.aborted || setLast({ address, ...result }));
    return () => controller.abort();
  }, [address]);
  if (!address) return { loading: false };
  if (!saved) return { ...last, loading: last.address !== address };
  const answer = saved.answers[address] as AnswerOf<Name> | undefined;
  return answer ? { answer, loading: false } : { trouble: { error: "This report does not hold that" }, loading: false };
}
