/** A file before and after. A side is null where the file does not exist. */
export interface FileDiff {
  /** Relative to the checkout, with forward slashes. */
  path: string;
  /** The path before a move. */
  from?: string;
  before: string | null;
  after: string | null;
  /** The content is binary or too large to compare; each side that exists is then empty. */
  opaque?: boolean;
  /** The sides are fragments of the file, because the whole is no longer known. */
  partial?: boolean;
}

export type Impact = "high" | "mid" | "low";

/** A file's diff with its impact, and reasons that a reviewer can check. */
export interface Change extends FileDiff {
  level: Impact;
  reasons: string[];
}
