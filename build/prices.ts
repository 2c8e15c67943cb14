/**
 * Writes src/cost/list-prices.json from the data in `@pydantic/genai-prices`, which is too large to load with a command.
 * Its argument is the day on which the installed version was published.
 */
import { join } from "node:path";
import {
  type ConditionalPrice,
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type ModelPrice,
} from "@pydantic/genai-prices";
import { devDependencies } from "../package.json";
import { spelled } from "../src/assistants/model-names.ts";
import type { PriceRule } from "../src/cost/prices.ts";
import { modeOf } from "../src/model/billing.ts";

/** Those who make models, and then those who have a few of their own. The first to list a name prices it. */
export const PROVIDERS = `anthropic openai google x-ai deepseek mistral moonshotai zai zhipuai minimax meta cursor
  github-copilot`.split(/\s+/);

const modelsOf = (providerId: string): ModelInfo[] => findProvider({ providerId })?.models ?? [];

const periodsOf = ({ prices }: ModelInfo): ConditionalPrice[] => (Array.isArray(prices) ? prices : [{ prices }]);

const startOf = ({ constraint }: ConditionalPrice) => (constraint?.type === "start_date" ? constraint.start_date : "");

const hourOf = (time: string): number => Date.parse(`1970-01-01T${time}`) / 3_600_000;

/** The names that a match spells out. Whatever else it would take, such as all that begin alike, may be another model. */
function literals(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(literals);
  if ("and" in match) return match.and.flatMap(literals);
  return "regex" in match ? [] : Object.values(match);
}

function rulesOf({ constraint, prices }: ConditionalPrice): PriceRule[] {
  const { input_mtok: input, output_mtok: output } = prices;
  if (input === undefined || output === undefined) return [];
  const write = prices.cache_write_mtok ?? input;
  const rates = [input, output, prices.cache_read_mtok ?? input, write, prices.cache_write_1h_mtok ?? write];
  const starts = rates.flatMap((rate) => (typeof rate === "number" ? [] : rate.tiers.map(({ start }) => start)));
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((over) => ({
      ...(constraint?.type === "start_date" && { from: constraint.start_date }),
      ...(constraint?.type === "time_of_date" && { hours: [constraint.start_time, constraint.end_time].map(hourOf) }),
      ...(over && { over }),
      usd: rates.map((rate) =>
        typeof rate === "number" ? rate : (rate.tiers.findLast(({ start }) => start <= over)?.price ?? rate.base),
      ),
    }));
}

/** A mode's prices are dated by when they were first checked. They are taken to be as old as the usual ones then were. */
function modesOf(model: ModelInfo): [mode: string, rules: PriceRule[]][] {
  const variants = Map.groupBy(model.price_variants ?? [], ({ when }) => modeOf(when.service_tier));
  return [...variants].flatMap(([mode, own]) => {
    const rules = own.flatMap((variant, index) => {
      const usual = periodsOf(model).findLast((period) => startOf(period) <= startOf(variant));
      const prices: ModelPrice = { ...usual?.prices, ...variant.prices };
      return rulesOf({ constraint: (index ? variant : usual)?.constraint, prices });
    });
    return mode ? [[mode, rules]] : [];
  });
}

export function priceList(date: string) {
  const models: Record<string, PriceRule[]> = {};
  const aliases: Record<string, string> = {};
  function add(names: string[], rules: PriceRule[]): void {
    const [id, ...others] = [...new Set(names.map(spelled))].filter((name) => !models[name] && !aliases[name]);
    if (!id || rules.length === 0) return;
    models[id] = rules;
    for (const name of others) aliases[name] = id;
  }
  for (const provider of PROVIDERS) {
    // Only Anthropic's own list has all of Claude's rates.
    for (const model of modelsOf(provider).filter(({ id }) => provider === "anthropic" || !id.includes("claude"))) {
      const names = [model.id, ...literals(model.match)];
      add(names, periodsOf(model).flatMap(rulesOf));
      for (const [mode, rules] of modesOf(model))
        add(
          names.map((name) => `${name}-${mode}`),
          rules,
        );
    }
  }
  // Claude's fast mode is a multiple of every usual rate. Only resellers' lists say which.
  for (const model of ["github-copilot", "openrouter"].flatMap(modelsOf)) {
    const [name, base = ""] = spelled(model.id).match(/(claude-.*)-fast$/) ?? [];
    const [usual, fast] = [models[base]?.at(-1)?.usd, periodsOf(model).flatMap(rulesOf)[0]?.usd];
    const factor = Number(fast?.[0]) / Number(usual?.[0]);
    if (name && usual) add([name], [{ usd: usual.map((rate) => Number((Number(rate) * factor).toFixed(6))) }]);
  }
  const source = `@pydantic/genai-prices ${devDependencies["@pydantic/genai-prices"]}, MIT, (c) Pydantic Services Inc.`;
  return { source, date, models, aliases };
}

if (import.meta.main) {
  const date = process.argv[2] ?? "";
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) throw new Error("Give the day on which the package was published");
  const text = JSON.stringify(priceList(date)).replace(/"(models|aliases)":\{/g, "$&\n");
  await Bun.write(join(import.meta.dir, "../src/cost/list-prices.json"), text);
}
