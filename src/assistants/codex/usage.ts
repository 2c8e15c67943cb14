import { type BilledUsage, modeOf } from "../../model/billing.ts";
import { inclusiveUsage } from "../content.ts";
import { type Fields, fields, number, word } from "../fields.ts";
import type { ItemMeta, Sink } from "../format.ts";
import type { Header } from "../history.ts";

const TIME_ORDERED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;

/**
 * Reads a rollout's tokens. Every version writes a running count, which it repeats unchanged at times and which leaves
 * out compactions. Newer ones also write a record of each response, just before the count.
 */
export function usageReader(out: Sink, { forkOf, sessionKey }: Header) {
  let lastTotal: number | undefined;
  /** The count's next step has been read from a record. */
  let recorded = false;
  /** Where a reading begins in the middle, a count that comes before any response repeats one from before there. */
  let mayRepeat = true;
  let mode: string | undefined;

  const usageOf = (used: Fields): BilledUsage => ({
    ...inclusiveUsage(used.input_tokens, used.output_tokens, used.cached_input_tokens, used.cache_write_input_tokens),
    mode,
  });

  /** A fork repeats its parent's turns, which the parent has paid for. */
  const isParents = (turnKey = "") => forkOf && TIME_ORDERED_ID.test(turnKey) && turnKey < sessionKey;

  return {
    /** The rollout or a response begins. */
    noteStart(): void {
      mayRepeat = false;
    },

    readSettings(settings: Fields): void {
      mode = modeOf(settings.service_tier);
    },

    /** Whether later tokens can be priced only with what has been read so far. */
    needsPast: (): boolean => mode !== undefined,

    readRecord(origin: ItemMeta, { turn_id, response_id, model, usage, thread_token_usage }: Fields): void {
      recorded = true;
      // A proxy may give all its responses one id.
      const id = `usage:${turn_id}:${response_id}:${fields(thread_token_usage).total_tokens}`;
      if (!isParents(word(turn_id)))
        out.usage({ ...origin, id, model: word(model) ?? origin.model }, usageOf(fields(usage)));
    },

    readCount(origin: ItemMeta, info: Fields, turnKey: string | undefined): void {
      const totals = fields(info.total_token_usage);
      const total = number(totals.total_tokens ?? totals.input_tokens);
      if (total === undefined || total === lastTotal) return;
      if (!recorded && !mayRepeat && !isParents(turnKey))
        out.usage({ ...origin, id: `usage:${sessionKey}:${total}` }, usageOf(fields(info.last_token_usage)));
      lastTotal = total;
      recorded = mayRepeat = false;
    },
  };
}
