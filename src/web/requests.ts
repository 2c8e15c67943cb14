/** What the browser and the binary agree on. Both load this file, so it imports nothing. */

export type Parameters = Record<string, string | number | undefined>;

/** `name?a=1&b=2`, the same for the same parameters. It is a view's address after `#/`, and a query's after `api/`. */
export function addressOf(name: string, parameters: Parameters = {}): string {
  const given = Object.entries(parameters).flatMap(([key, value]) =>
    value === undefined || value === "" ? [] : [[key, String(value)]],
  );
  const search = new URLSearchParams(given.sort());
  return search.size ? `${name}?${search}` : name;
}

/** What a report holds in place of a server. */
export interface Saved {
  title: string;
  /** The address of the view that it opens with. */
  start: string;
  /** By the address of each query. */
  answers: Record<string, unknown>;
}

/** A query that failed. */
export interface Trouble {
  error: string;
  hint?: string;
}
