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

/** What a change touches. `format` is comments, layout and order. */
export type Kind =
  | "api"
  | "schema"
  | "dependency"
  | "ci"
  | "deployment"
  | "build"
  | "config"
  | "logic"
  | "move"
  | "test"
  | "docs"
  | "example"
  | "asset"
  | "data"
  | "format"
  | "other";

/** A file's impact, with reasons that a reviewer can check. */
export interface Rating {
  level: Impact;
  /** The project's own users must change something. Such a change is always high. */
  breaking: boolean;
  kinds: Kind[];
  reasons: string[];
}

export interface Change extends FileDiff, Rating {}

/** A change without the file's text, as JSON, summaries and the library give it. */
export const ratingOf = ({ path, level, breaking, kinds, reasons }: Change) => ({
  path,
  level,
  breaking,
  kinds,
  reasons,
});
