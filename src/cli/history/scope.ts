import { ASSISTANT_NAMES } from "../../model/assistant.ts";
import { parsePeriod } from "../../search/period.ts";
import type { Filter } from "../../search/search.ts";
import { choiceOption, type Input } from "../command.ts";
import type { Terminal } from "../terminal.ts";

export const SCOPE_OPTIONS = {
  "--all": "Cover every repository, not only this one",
  "--assistant <name>": `Only one of ${ASSISTANT_NAMES.join(", ")} or generic`,
  "--since <when>": "From a date (2026-03-31, 2026-03, today) or an age (12h, 7d, 2w)",
  "--until <when>": "Up to and including a date, or up to an age",
};

export function scopeOf(terminal: Terminal, input: Input): Filter {
  return {
    checkout: input.flag("all") ? undefined : terminal.findCheckout(),
    assistant: choiceOption(input, "assistant", [...ASSISTANT_NAMES, "generic"]),
    ...parsePeriod(input.text("since"), input.text("until"), terminal.context.now()),
  };
}

/** What to try when nothing was found. */
export const widerScopeHint = ({ checkout }: Filter): string =>
  `${checkout ? "--all covers every repository, and " : ""}\`convtrack import\` takes in past sessions.`;
