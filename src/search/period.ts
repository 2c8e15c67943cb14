import { Failure } from "../system/failure.ts";
import { DAY, HOUR } from "../text/format.ts";

/** From `since` up to, but not including, `until`. */
export interface Period {
  since?: number;
  until?: number;
}

const UNITS: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };

export function parsePeriod(since: string | undefined, until: string | undefined, now: number): Period {
  const period = {
    since: since === undefined ? undefined : parseWhen(since, now, "since"),
    until: until === undefined ? undefined : parseWhen(until, now, "until"),
  };
  if ((period.since ?? -Infinity) < (period.until ?? Infinity)) return period;
  throw new Failure("since must be earlier than until", { misuse: true });
}

/** A year, month or day in local time, or an age such as `7d`. As `until`, a year, month or day includes itself. */
export function parseWhen(text: string, now: number, end: keyof Period): number {
  const when = text.trim().toLowerCase();
  const [, count, unit = ""] = when.match(/^(\d{1,5}) ?([hdw])(?:ours?|ays?|eeks?)?(?: ago)?$/) ?? [];
  if (count) return now - Number(count) * (UNITS[unit] ?? 0);

  const parts =
    namedDay(when, now) ??
    when
      .match(/^[1-9]\d{3}([-/.]\d\d?){0,2}$/)?.[0]
      .split(/\D/)
      .map(Number) ??
    [];
  const start = midnight(parts);
  // Date would take February 30 for a day in March.
  if (parts.length === 0 || parts.some((part, index) => part !== partsOf(start)[index])) {
    throw new Failure(`"${text}" is not a date that ${end} understands`, {
      hint: "Write it as 2026-03-31, 2026-03, 2026, today or yesterday, or as an age such as 12h, 7d or 2w.",
      misuse: true,
    });
  }
  return (end === "since" ? start : midnight(parts.with(-1, (parts.at(-1) ?? 0) + 1))).getTime();
}

const midnight = ([year = 0, month = 1, day = 1]: number[]): Date => new Date(year, month - 1, day);

const partsOf = (date: Date): number[] => [date.getFullYear(), date.getMonth() + 1, date.getDate()];

function namedDay(when: string, now: number): number[] | undefined {
  const daysAgo = ["today", "yesterday"].indexOf(when);
  if (daysAgo < 0) return undefined;
  const date = new Date(now);
  date.setDate(date.getDate() - daysAgo);
  return partsOf(date);
}
