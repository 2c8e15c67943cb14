/** What `--survival` adds to the rows of `stats`. */
import type { CountedCommit } from "../../attribution/queries/count-commits.ts";
import { fatesByCommit, type Lasting } from "./fates.ts";

/** docs/survival.md defines them. They are null in a row none of whose lines could be followed. */
export const SURVIVAL_KEYS = ["merged_ai_lines", "surviving_ai_lines", "aged_ai_lines", "changed_ai_lines"] as const;

export type SurvivalSums = Partial<Record<(typeof SURVIVAL_KEYS)[number], number | null>>;

/** Gives commits further credits, which add no lines but say what became of them. */
export function withFates(lasting: Lasting, commits: CountedCommit[]): CountedCommit[] {
  const fates = fatesByCommit(lasting, commits);
  return commits.map((commit) => {
    const more = (fates.get(commit.id) ?? []).flatMap(({ writer, merged, surviving, aged, changed }) => {
      const sums = {
        merged_ai_lines: merged,
        surviving_ai_lines: surviving,
        aged_ai_lines: aged,
        changed_ai_lines: changed,
      };
      return writer ? { ...writer, ai_lines: 0, ...sums } : [];
    });
    return { ...commit, credits: [...commit.credits, ...more] };
  });
}

/** Gives the keys to rows that no followed line fell in. */
export function completeRows(rows: (SurvivalSums & { ai_lines: number })[], hasGaps: boolean): void {
  for (const row of rows) for (const key of SURVIVAL_KEYS) row[key] ??= hasGaps && row.ai_lines > 0 ? null : 0;
}
