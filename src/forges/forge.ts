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
  /** What begins the title of a draft, on a forge that has no other mark for one. */
  draftMark?: string;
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

/** Who can read a repository, from the fewest to the most. */
export const AUDIENCES = ["private", "internal", "public"] as const;

export interface Repository {
  id: string | number;
  /** As in `ForgeSite`, under the names that it has now. */
  path: string[];
  /** Where git can fetch it. */
  url: string;
  audience: (typeof AUDIENCES)[number];
  defaultBranch?: string;
  /** The path of the repository that it is a fork of. */
  parent?: string[];
  /** A fork whose own settings say that its requests stay in it. */
  keepsRequests?: boolean;
}

export interface Forge {
  /** By default the remote's own. */
  repository(path?: string[]): Promise<Repository>;
  requests(from: Repository, into: Repository): Requests;
}

/** The requests from one repository into itself or another. */
export interface Requests {
  limit: Limit;
  /** The open ones from a branch, and none from another repository's branch of the same name. */
  find(head: string): Promise<PullRequest[]>;
  create(request: NewPullRequest): Promise<PullRequest>;
  update(request: PullRequest, changes: { title?: string; body: string }): Promise<void>;
}

/** Counts UTF-16 units, which are never fewer than characters. */
export const characters = (size: number): Limit => ({ size, measure: (text) => text.length });

export const bytes = (size: number): Limit => ({ size, measure: (text) => Buffer.byteLength(text) });

export const urlPath = (parts: string[]): string => parts.map(encodeURIComponent).join("/");
