import type { Usage } from "./item.ts";

/** Usage with what else its price depends on, where the assistant says. */
export interface BilledUsage extends Usage {
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWrite1h?: number;
  /** A way of serving with prices of its own: `fast`, `priority` or `flex`. */
  mode?: string;
  /** Set on a sum of many requests, whose sizes are unknown. */
  sumOf?: "turn" | "session";
  /** The largest of `CONTEXT_STEPS` that the request's whole input was over. */
  context?: number;
}

export function addTo(sum: BilledUsage, more: BilledUsage): void {
  sum.input += more.input;
  sum.output += more.output;
  sum.cacheRead += more.cacheRead;
  sum.cacheWrite += more.cacheWrite;
  sum.cacheWrite1h = (sum.cacheWrite1h ?? 0) + (more.cacheWrite1h ?? 0);
}

/** The sizes of input above which some vendor charges more for the whole request. */
export const CONTEXT_STEPS = [100_000, 128_000, 199_999, 200_000, 256_000, 272_000, 512_000];

export const contextOf = ({ input, cacheRead, cacheWrite, sumOf }: BilledUsage): number =>
  (!sumOf && CONTEXT_STEPS.findLast((step) => input + cacheRead + cacheWrite > step)) || 0;

/** Vendors have several words for the usual way of serving. */
export const modeOf = (tier: unknown): string | undefined => ["fast", "priority", "flex"].find((mode) => mode === tier);

/** Dollars for a million tokens of each kind. A kind that is left out has no price. */
export type Rates = Partial<Record<(typeof RATE_KINDS)[number], number>>;

export const RATE_KINDS = ["input", "output", "cacheRead", "cacheWrite", "cacheWrite1h"] as const;
