/** What became of lines, as it is kept for a repository. docs/survival.md defines each figure. */

/** A line that goes within this many days was changed soon. */
export const SOON_DAYS = 30;

export interface Counts {
  /** Lines that HEAD's history has had. */
  merged: number;
  /** Those of them that HEAD has. */
  surviving: number;
  /** Those of them that were committed `SOON_DAYS` or more before HEAD was. */
  aged: number;
  /** Those of the aged that went within that time. */
  changed: number;
}

/** Of the lines that one commit added: those of one session and model, or else those of no assistant. */
export interface Fate extends Counts {
  writer?: { session: string; assistant: string; model: string | null };
}

export interface Followed {
  head: { id: string; at: number } | null;
  /** By commit. */
  fates: Record<string, Fate[]>;
  /** For those commits that the AI share leaves out, the one that it counts instead. */
  replacedBy: Record<string, string>;
  /** How many commits git cannot read, or come before one that it cannot. */
  unfollowed: number;
}

export const NOTHING_FOLLOWED: Followed = { head: null, fates: {}, replacedBy: {}, unfollowed: 0 };

/** The lines that edits in the store wrote on one day with one model, and how many of those were committed. */
export interface Written {
  day: string;
  assistant: string;
  model: string | null;
  lines: number;
  committed: number;
}

export interface Lasting extends Followed {
  written: Written[];
}

/** The fates that go with each of some commits: its own, and those of any that it replaced. */
export function fatesByCommit(followed: Followed | undefined, commits: { id: string }[]): Map<string, Fate[]> {
  const { fates, replacedBy } = followed ?? NOTHING_FOLLOWED;
  const found = new Map(commits.map(({ id }) => [id, [...(fates[id] ?? [])]]));
  for (const [id, other] of Object.entries(replacedBy))
    if (!found.has(id)) found.get(other)?.push(...(fates[id] ?? []));
  return found;
}
