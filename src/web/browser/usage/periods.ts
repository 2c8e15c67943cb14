import { DAY } from "../../../text/format.ts";

export type Unit = "day" | "week" | "month";

/** More bars than this would each be under a pixel on a phone. */
const MOST_STEPS = 200;

const UTC = { timeZone: "UTC" };

/** The finest unit that gives a readable chart of these days. */
export function unitFor(first: string, last: string): Unit {
  const days = (Date.parse(last) - Date.parse(first)) / DAY;
  return days <= 92 ? "day" : days <= 730 ? "week" : "month";
}

/** Every period up to the last, those in which nothing happened included. */
export function periodsBetween(unit: Unit, first: string, last: string): string[] {
  const names: string[] = [];
  for (const date = new Date(last); +date >= Date.parse(first) && names.length < MOST_STEPS; ) {
    names.unshift(date.toISOString().slice(0, first.length));
    if (unit === "month") date.setUTCMonth(date.getUTCMonth() - 1);
    else date.setUTCDate(date.getUTCDate() - (unit === "week" ? 7 : 1));
  }
  return names;
}

export function periodName(unit: Unit, period: string): string {
  const day = unit === "month" ? undefined : "numeric";
  return new Date(period).toLocaleDateString("en", { ...UTC, year: "numeric", month: "short", day });
}

/** The least round number, of a few significant figures, that is not below `most`. */
export function roundAbove(most: number): number {
  const scale = 10 ** Math.floor(Math.log10(most || 1));
  return ([1, 2, 3, 4, 6, 8].find((step) => step * scale >= most) ?? 10) * scale;
}
