/** The things whose prompts are asked for: a commit, made or being made, and all that is uncommitted. */

import type { Checkout } from "../git/checkout.ts";
import { diffsOf, workFileDiffs } from "../git/file-diffs.ts";
import { unreachedCommits } from "../git/installed/history.ts";
import { findGit } from "../git/program.ts";
import type { TreeChange } from "../git/provider.ts";
import { MAX_TEXT_BYTES, statWorkPath } from "../git/work-tree.ts";
import type { FileDiff } from "../model/change.ts";
import type { GitWorkspace, StoreWorkspace } from "../runtime/git-workspace.ts";
import { knownAncestry } from "../store/commits.ts";
import type { CheckoutRow } from "../store/rows.ts";

/** What is about to be committed. */
export interface Candidate {
  files: { path: string; from?: string; added: boolean }[];
  /** The diffs of some of `files`. Reading is the slow part, so it is asked for once. */
  read(paths: string[]): Promise<FileDiff[]>;

  /** The session whose shell is making the commit. */
  committer?: number;
  /** For a commit that has been made: no later prompt is its. */
  madeBy?: number;
}

/** What a commit would be made on. */
export interface CommitBase extends StoreWorkspace {
  row: Pick<CheckoutRow, "id" | "scanned_at">;
  head?: string;
}

/** Asking git for sizes first would cost a process, so the file on disk stands in for its blobs. */
const isHuge = (checkout: Checkout, path: string): boolean =>
  (statWorkPath(checkout, path)?.size ?? 0) > MAX_TEXT_BYTES;

/** `files` is what the index, or a commit, changes from `head`. */
export function treeCandidate({ git, checkout }: GitWorkspace, files: TreeChange[]): Candidate {
  return {
    files: files.map(({ path, from, beforeId }) => ({ path, from, added: !beforeId })),
    async read(paths) {
      const wanted = new Set(paths);
      const changes = files.filter(({ path }) => wanted.has(path));
      const readable = changes.filter(({ path, submodule }) => !submodule && !isHuge(checkout, path));
      const diffs = new Map((await diffsOf(git, readable)).map((diff) => [diff.path, diff]));
      return changes.map(({ path }) => diffs.get(path) ?? { path, before: "", after: "", opaque: true });
    },
  };
}

export async function workTreeCandidate(base: CommitBase, dirty = base.git.status()): Promise<Candidate> {
  return {
    files: (await dirty).map(({ path, state }) => ({ path, added: state === "added" || state === "untracked" })),
    read: (paths) => workFileDiffs(base.git, base.checkout, base.head, paths),
  };
}

/** Those of some commits that HEAD does not reach. */
export async function unreachable({ context, store, config, git, checkout, head }: CommitBase, commits: string[]) {
  const reached = head && commits.length ? knownAncestry(store, head) : [];
  const others = commits.filter((commit) => !reached.includes(commit));
  if (others.length === 0 || !head) return new Set(others);
  const program = findGit(context, checkout.root, config.settings.gitCommand);
  if (program) return unreachedCommits(program, others, [head]);
  const bases = await Promise.all(others.map((commit) => git.mergeBase(commit, head)));
  return new Set(others.filter((commit, index) => bases[index] !== commit));
}
