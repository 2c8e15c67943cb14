import { expect, test } from "bun:test";
import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { PROVIDERS, priceList } from "../../build/prices.ts";
import { spelled } from "../../src/assistants/model-names.ts";
import list from "../../src/cost/list-prices.json";
import { pricesWith } from "../../src/cost/prices.ts";
import { CONTEXT_STEPS, contextOf } from "../../src/model/billing.ts";

const NOW = Date.UTC(2026, 10, 1, 12);
const rates = (model, { own = {}, ...request } = {}) =>
  pricesWith(own).ratesFor({ model, mode: null, at: NOW, context: 0, ...request });

test("the list is that of the installed package; `bun run prices <date>` writes it", () => {
  expect(list).toEqual(priceList(list.date));
});

test("the store tells apart every size of request that has a price of its own", () => {
  const sizes = Object.values(list.models).flatMap((rules) => rules.flatMap(({ over }) => over ?? []));
  expect(CONTEXT_STEPS).toEqual(expect.arrayContaining([...new Set(sizes)]));
});

test("every maker's model costs what the package works out, at any time, size and mode", () => {
  const prices = pricesWith({});
  const taken = new Set();
  const times = ["2026-01-10T02:00Z", "2026-08-20T12:00Z", "2026-11-01T07:00Z", "2027-01-01T00:00Z"].map(Date.parse);
  const wrong = [];
  let compared = 0;
  for (const providerId of PROVIDERS.slice(0, -1)) {
    for (const { id: model, price_variants = [] } of findProvider({ providerId }).models) {
      const isMakers = !taken.has(spelled(model)) && (providerId === "anthropic" || !model.includes("claude"));
      taken.add(spelled(model));
      if (!isMakers || !list.models[spelled(model)]) continue;
      const modes = price_variants.flatMap(({ when }) =>
        /flex|priority/.test(when.service_tier) ? when.service_tier : [],
      );
      const cases = [...times.map((at) => [at, null]), ...modes.map((mode) => [NOW, mode])];
      for (const [at, mode] of cases) {
        for (const size of [20_000, 200_000, 200_001, 600_000]) {
          const counts = [size - 10_000, 700, 6000, 3000, 1000];
          const context = contextOf({ input: counts[0], cacheRead: 6000, cacheWrite: 4000 });
          const ours = prices
            .ratesFor({ model, mode, at, context })
            .reduce((sum, usd, kind) => sum + (usd * counts[kind]) / 1e6, 0);
          const usage = {
            input_tokens: size,
            output_tokens: 700,
            cache_read_tokens: 6000,
            cache_write_tokens: 4000,
            cache_write_1h_tokens: 1000,
          };
          const theirs = calcPrice(usage, model, {
            providerId,
            timestamp: new Date(at),
            priceContext: mode ? { service_tier: mode } : {},
          });
          if (theirs?.model.id !== model) continue;
          compared++;
          if (Math.abs(ours - theirs.total_price) > 1e-9)
            wrong.push({ model, at, mode, size, ours, theirs: theirs.total_price });
        }
      }
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
  expect(compared).toBeGreaterThan(3000);
});

test.each([
  ["claude-sonnet-4-5-20250929", "claude-sonnet-4-5"],
  ["claude-sonnet-4-20250514", "claude-sonnet-4-0"],
  ["claude-3-5-haiku-20241022", "claude-haiku-3-5-latest"],
  ["claude-opus-5[1m]", "claude-opus-5"],
  ["claude-sonnet-4.5", "claude-sonnet-4-5"],
  ["claude-opus-4.6-1m", "claude-opus-4-6"],
  ["copilot/claude-sonnet-4", "claude-sonnet-4-0"],
  ["openrouter/anthropic/claude-opus-4.1", "claude-opus-4-1"],
  ["us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"],
  ["global.anthropic.claude-opus-4-6-v1", "claude-opus-4-6"],
  ["arn:aws:bedrock:us-east-1:1:inference-profile/us-gov.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"],
  ["claude-3-5-sonnet-v2@20241022", "claude-sonnet-3-5"],
  ["claude-opus-4-5@20251101", "claude-opus-4-5"],
  ["claude-4.5-sonnet-thinking", "claude-sonnet-4-5"],
  ["claude-4.6-opus-max-thinking-fast", "claude-opus-4-6-fast"],
  ["Claude Opus 4.6 (Thinking)", "claude-opus-4-6"],
  ["composer-2.5[fast=true]", "composer-2-5-fast"],
  ["gpt-5.3-codex-xhigh-fast", "gpt-5-3-codex-fast"],
  ["gpt-5.1-codex-max-high", "gpt-5-1"],
  ["gpt-5.4-mini-2026-03-17", "gpt-5-4-mini"],
  ["gpt-4o-2024-05-13", "gpt-4o-2024-05-13"],
  ["copilot/gpt-4o", "gpt-4o"],
  ["models/gemini-2.5-flash", "gemini-2-5-flash"],
  ["Gemini 3.1 Pro (High)", "gemini-3-1-pro-preview"],
  ["moonshotai/kimi-k2-thinking", "kimi-k2-thinking"],
])("%s is priced as %s", (model, id) => {
  expect(list.models[id].map(({ usd }) => usd)).toContain(rates(model));
});

test.each([
  ...["", "auto", "default", "haiku", "codex-auto-review", "gmini-pro", "constructor", "__proto__"],
  ...["claude-opus-4-10", "claude-opus-4-55", "claude-sonnet-4-5-distill", "claude-haiku-4-5-fast", "my-claude-2"],
  ...["gpt-5.9", "gpt-5.3-codex-spark", "gemini-2.5-pro-tuned", "deepseek-r1:14b", "moonshotai/kimi-k2:free"],
])("%j has no price", (model) => {
  expect(rates(model)).toEqual([]);
});

test("a mode that the list lacks is not priced as the usual one", () => {
  expect(rates("claude-sonnet-4-5", { mode: "fast" })).toEqual([]);
});

test("your own price holds for the model's other names, but not for other providers if it names one", () => {
  const own = { "claude-opus-4": { input: 1, output: 2, cacheWrite: 3 }, "ollama/glm-5": { input: 0, output: 0 } };
  expect(rates("claude-opus-4-20250514", { own })).toEqual([1, 2, undefined, 3, 3]);
  expect(rates("claude-opus-4-1", { own })[0]).toBe(15);
  expect(rates("ollama/glm-5", { own })[0]).toBe(0);
  expect(rates("glm-5", { own })[0]).toBeGreaterThan(0);
});
