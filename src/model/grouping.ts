/** What `stats` can give a row to. */
export const GROUPINGS = ["day", "week", "month", "session", "branch", "author", "repo", "assistant", "model"] as const;

export type Grouping = (typeof GROUPINGS)[number];
