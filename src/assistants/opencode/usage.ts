import type { Usage } from "../../model/item.ts";
import { count } from "../content.ts";
import { type Fields, fields } from "../fields.ts";
import type { Message } from "./message.ts";

/**
 * Vendors bill reasoning as output. Newer versions take it out of `output`, while older ones pass on the vendor's
 * count, which holds it unless the vendor is Google. The total, where there is one, shows which was done.
 */
export function usageOf(tokens: Fields, { model = "", reasoningApart }: Message): Usage {
  const { read, write } = fields(tokens.cache);
  const [input, output, reasoning] = [count(tokens.input), count(tokens.output), count(tokens.reasoning)];
  const cache = { cacheRead: count(read), cacheWrite: count(write) };
  const isApart = count(tokens.total)
    ? count(tokens.total) >= input + output + reasoning + cache.cacheRead + cache.cacheWrite
    : reasoningApart || model.includes("gemini");
  return { input, output: output + (isApart || reasoning > output ? reasoning : 0), ...cache };
}
