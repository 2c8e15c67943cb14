import type { Checkout } from "../git/checkout.ts";
import type { Assistant } from "../model/assistant.ts";
import type { Context } from "../system/context.ts";
import { parsePeriod } from "./period.ts";

/** As a request to a server spells it. `all` means every repository. */
export interface ScopeRequest {
  all?: boolean;
  assistant?: Assistant;
  since?: string;
  until?: string;
}

export const filterOf = (
  { context, checkout }: { context: Context; checkout?: Checkout },
  { all, assistant, since, until }: ScopeRequest,
) => ({ checkout: all ? undefined : checkout, assistant, ...parsePeriod(since, until, context.now()) });
