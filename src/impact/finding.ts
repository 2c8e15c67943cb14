import type { Impact, Kind } from "../model/change.ts";

/** One thing that a diff does. With `orElse` it is doubtful, and gets that higher level unless `preferLowLevel` is set. */
export interface Finding {
  level: Impact;
  orElse?: Impact;
  reason: string;
  /** Without one, it is of the kind that the file's path suggests. */
  kind?: Kind;
  /** If it is high, users must change something. */
  breaks?: boolean;
  /** The key, in the file's outline, of the declaration whose users it affects. */
  subject?: string;
  /** Routes or options that the file no longer offers, though another may. */
  offered?: Set<string>;
}

export const high = (reason: string): Finding => ({ level: "high", reason });
export const mid = (reason: string): Finding => ({ level: "mid", reason });
export const low = (reason: string): Finding => ({ level: "low", reason });
export const midOrHigh = (reason: string): Finding => ({ level: "mid", orElse: "high", reason });
export const lowOrMid = (reason: string): Finding => ({ level: "low", orElse: "mid", reason });
export const breaking = (reason: string): Finding => ({ ...high(reason), breaks: true });
export const mayBreak = (reason: string): Finding => ({ ...midOrHigh(reason), breaks: true });

export const ofKind = (kind: Kind, findings: Finding[]): Finding[] => findings.map((each) => ({ kind, ...each }));

/** For code that no outside user runs or imports. */
export const harmless = (finding: Finding): Finding => ({ ...finding, breaks: false });

export const COSMETIC: Finding = { ...low("changes only comments or formatting"), kind: "format" };
export const REORDERED: Finding = { ...low("changes only comments, formatting or order"), kind: "format" };

const NAME = /^[\p{L}\p{N}_$@#.*-][\p{L}\p{N}_$@.:/*+ -]{0,99}(?:[?!=]|\[\]=?)?$/u;

/** Keys and tokens mix digits among their letters; names have a few at most. */
const looksRandom = (name: string): boolean =>
  name.split(/[^A-Za-z0-9]/).some((word) => word.length >= 16 && (word.match(/\d+/g)?.length ?? 0) >= 3);

/** A name from a file, fit to show. Whatever could be markup, a URL or a secret is left out. */
export const quote = (name: string): string =>
  NAME.test(name) && !name.includes("//") && !looksRandom(name) ? `\`${name}\`` : "(name not shown)";

/** "`a`, `b` and 3 more". */
export function quoteAll(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const shown = all.slice(0, all.length > 3 ? 2 : 3).map(quote);
  if (all.length > 3) shown.push(`${all.length - 2} more`);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export type Verb = "adds" | "removes" | "changes";

/** How two maps differ, key by key. */
export function differences(before: Map<string, string>, after: Map<string, string>): [Verb, string][] {
  const found: [Verb, string][] = [];
  for (const key of before.keys()) if (!after.has(key)) found.push(["removes", key]);
  for (const [key, value] of after)
    if (before.get(key) !== value) found.push([before.has(key) ? "changes" : "adds", key]);
  return found;
}
