import { parseWhen } from "../../search/period.ts";
import type { Scope } from "../../search/search.ts";
import { ASSISTANT_NAMES } from "../../model/assistant.ts";
import { choiceOption, type Input, misuse } from "../command.ts";
import type { Terminal } from "../terminal.ts";

export const SCOPE_OPTIONS = {
  "--all": "Cover every repository, not only this one",
  "--assistant <name>": `Only one of ${ASSISTANT_NAMES.join(", ")} or generic`,
  "--since <when>": "From a date (2026-03-31, 2026-03, today) or an age (12h, 7d, 2w)",
  "--until <when>": "Up to and including a date, or up to an age",
};

export function scopeOf(terminal: Terminal, input: Input): Scope {
  const [since, until] = (["since", "until"] as const).map((end) => {
    const text = input.text(end);
    return text === undefined ? undefined : parseWhen(text, terminal.context.now(), end);
  });
  if ((since ?? -Infinity) >= (until ?? Infinity)) throw misuse("--since must be earlier than --until");
  return {
    checkout: input.flag("all") ? undefined : terminal.findCheckout(),
    assistant: choiceOption(input, "assistant", [...ASSISTANT_NAMES, "generic"]),
    since,
    until,
  };
}

/** What to try when nothing was found. */
export const widerScopeHint = ({ checkout }: Scope): string =>
  `${checkout ? "--all covers every repository, and " : ""}\`convtrack import\` takes in past sessions.`;
