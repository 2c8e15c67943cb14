/** The rates for a request: the user's own for its model, or else the maker's list price at the time. */
import { version } from "../../package.json";
import { namesOf, spelled } from "../assistants/model-names.ts";
import { loadConfig } from "../config/load.ts";
import { findCheckout } from "../git/checkout.ts";
import type { Rates } from "../model/billing.ts";
import type { Context } from "../system/context.ts";
import { DAY, HOUR } from "../text/format.ts";
import list from "./list-prices.json";

/** Of a model's rules, the last that a request meets gives its price. */
export interface PriceRule {
  /** A day, in UTC. */
  from?: string;
  /** From one hour of the day, in UTC, up to another. */
  hours?: number[];
  /** The request's whole input is more than this many tokens. */
  over?: number;
  /** In the order of `RATE_KINDS`. */
  usd: (number | undefined)[];
}

interface Request {
  model: string;
  mode: string | null;
  at: number;
  context: number;
}

export interface Prices {
  /** The day on which the list was published. */
  date: string;
  /** The `prices` setting names a model. */
  hasOwn: boolean;
  /** Differs if any price does. Never 0. */
  digest: number;
  /** Dollars for a million tokens, in the order of `RATE_KINDS`. Empty for an unknown model. */
  ratesFor(request: Request): PriceRule["usd"];
}

const MODELS: Record<string, PriceRule[]> = list.models;
const ALIASES: Record<string, string> = list.aliases;

function listed(name: string): PriceRule[] | undefined {
  const id = Object.hasOwn(ALIASES, name) ? (ALIASES[name] as string) : name;
  return Object.hasOwn(MODELS, id) ? MODELS[id] : undefined;
}

function meets({ at, context }: Request, { from, hours, over = 0 }: PriceRule): boolean {
  const [start = 0, end = 24] = hours ?? [];
  const hour = (at % DAY) / HOUR;
  return context >= over && hour >= start && hour < end && (!from || at >= Date.parse(from));
}

export function pricesWith(own: Record<string, Rates>): Prices {
  const ownRules = new Map(
    Object.entries(own).map(([model, { input, output, cacheRead, cacheWrite, cacheWrite1h = cacheWrite }]) => [
      spelled(model),
      [{ usd: [input, output, cacheRead, cacheWrite, cacheWrite1h] }],
    ]),
  );
  const known = new Map<string, PriceRule[]>();
  function rulesOf({ model, mode }: Request): PriceRule[] {
    const names = namesOf(model, mode);
    return [...names.map((name) => ownRules.get(name)), ...names.map(listed)].find(Boolean) ?? [];
  }
  return {
    date: list.date,
    hasOwn: ownRules.size > 0,
    // Another release may read names or price tokens in another way.
    digest: Bun.hash.crc32(JSON.stringify([version, list.source, own])) + 1,
    ratesFor: (request) =>
      known
        .getOrInsertComputed(`${request.model} ${request.mode}`, () => rulesOf(request))
        .findLast((rule) => meets(request, rule))?.usd ?? [],
  };
}

/** With the `prices` setting that is in effect. */
export const loadPrices = (context: Context): Prices =>
  pricesWith(loadConfig(context, findCheckout(context.cwd)).settings.prices);
