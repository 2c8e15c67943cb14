export type ForgeKind = "github" | "gitlab" | "azure" | "gitea";

/** A repository on a forge. */
export interface ForgeSite {
  kind: ForgeKind;
  /** The forge's web address, with no final slash. A token is matched against its origin. */
  root: string;
  /** The rest of the repository's address, decoded: owner and name, or on Azure organisation, project and name. */
  path: string[];
}

/** An open pull or merge request. */
export interface PullRequest {
  number?: number;
  url?: string;
  base: string;
  body: string;
}

export interface NewPullRequest {
  head: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

/** How much text a description may hold. */
export interface Limit {
  size: number;
  measure(text: string): number;
}

export interface Forge {
  limit: Limit;
  /** The open requests from a branch of the repository itself, not from a fork's branch of the same name. */
  find(head: string): Promise<PullRequest[]>;
  create(request: NewPullRequest): Promise<PullRequest>;
  update(request: PullRequest, changes: { title?: string; body: string }): Promise<void>;
}

/** Counts UTF-16 units, which are never fewer than characters. */
export const characters = (size: number): Limit => ({ size, measure: (text) => text.length });

export const bytes = (size: number): Limit => ({ size, measure: (text) => Buffer.byteLength(text) });

export const urlPath = (parts: string[]): string => parts.map(encodeURIComponent).join("/");
