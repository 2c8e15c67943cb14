import type { Store } from "../../store/store.ts";

/** Over the commits that have been attributed, each piece of work once. Months are local, as in 2027-01. */
export interface LineShare {
  months: { month: string; commits: number; added_lines: number }[];
  credits: { month: string; assistant: string; model: string | null; ai_lines: number }[];
}

export interface ShareFilter {
  /** Git's common directory. */
  repository?: string;
  since?: number;
  until?: number;
}

const COUNTED = `NOT superseded AND authored_at >= ?2 AND authored_at < ?3
  AND examined.repository_id IN (SELECT id FROM repositories WHERE ?1 IS NULL OR path = ?1)`;

export function lineShare(
  store: Store,
  { repository, since = 0, until = Number.MAX_SAFE_INTEGER }: ShareFilter,
): LineShare {
  const values = [repository, since, until];
  return {
    months: store.all(
      `SELECT month, count(*) AS commits, sum(added_lines) AS added_lines FROM examined WHERE ${COUNTED} GROUP BY 1`,
      ...values,
    ),
    credits: store.all(
      `SELECT month, assistant, model, sum(lines) AS ai_lines FROM examined JOIN credits USING (repository_id, commit_id)
       WHERE ${COUNTED} GROUP BY 1, 2, 3`,
      ...values,
    ),
  };
}
