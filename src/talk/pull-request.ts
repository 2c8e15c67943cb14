/** Describes a branch's pull request, and opens or updates it. */

import type { Config } from "../config/load.ts";
import type { Forge, PullRequest } from "../forges/forge.ts";
import { MAX_TITLE_CHARACTERS, submit } from "../forges/submit.ts";
import type { Checkout } from "../git/checkout.ts";
import type { GitWorkspace } from "../runtime/git-workspace.ts";
import { withGit } from "../runtime/git-workspace.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { defuse, excerpt, undefuse } from "../text/inert.ts";
import { type BranchStory, readStory } from "./branch-prompts.ts";
import { HEADS } from "./branches.ts";
import { renderDescription } from "./description.ts";
import { findRemote, pushBranch, type Remote, targetBranch } from "./remote.ts";

/** The subject of the branch's first commit. */
function proposeTitle({ commits, head }: BranchStory): string {
  const subject = commits.findLast(({ parents }) => parents.length < 2)?.message.split("\n", 1)[0];
  const title = excerpt(undefuse(subject ?? ""), MAX_TITLE_CHARACTERS / 2) || head;
  // No prompt begins a subject, so a tag there, such as [WIP], is the author's own.
  const [tag = ""] = title.match(/^\[\w+\]/) ?? [];
  return tag + defuse(title.slice(tag.length));
}

export interface Description {
  head: string;
  base: string;
  title: string;
  body: string;
}

/** The title and body for a branch, by default the one that is checked out. It contacts nobody. */
export async function describePullRequest(
  { context, store }: Runtime,
  checkout: Checkout,
  config: Config,
  names: { head?: string; base?: string; imported?: boolean } = {},
): Promise<Description> {
  const workspace = withGit({ context, checkout, config });
  const head = names.head ?? (await workspace.git.head()).branch ?? "HEAD";
  const remote = await findRemote(workspace, head);
  const base = names.base ? baseName(remote, names.base) : await targetBranch(workspace, remote);
  const story = await readStory(store, workspace, remote, head, base, names.imported);
  return { head, base, title: proposeTitle(story), body: renderDescription(story) };
}

/** A forge knows `origin/develop` as `develop`. */
function baseName(remote: Remote | undefined, name: string): string {
  const short = name.replace(HEADS, "");
  const isQualified = remote && short.startsWith(`${remote.name}/`) && !remote.branches.has(short);
  return isQualified ? short.slice(remote.name.length + 1) : short;
}

export interface Proposal {
  head: string;
  /** Absent to keep that of an open request, or else use the target branch. */
  base?: string;
  title?: string;
  draft?: boolean;
  /** Also list the prompts that `import` traced to the commits. */
  imported?: boolean;
  /** Called with a proposed title, if there is to be a new request and `title` is absent. */
  askTitle?(proposed: string): string;
}

/** Pushes a branch and opens its request, or brings the open one up to date. */
export async function openPullRequest(
  store: Store,
  workspace: GitWorkspace,
  remote: Remote,
  forge: Forge,
  { head, title, draft = false, askTitle, ...proposal }: Proposal,
): Promise<PullRequest & { created: boolean }> {
  const open = await forge.find(head);
  const target = proposal.base ? baseName(remote, proposal.base) : await targetBranch(workspace, remote);
  const existing = open.find(({ base }) => base === target) ?? (proposal.base ? undefined : open[0]);
  const base = existing?.base ?? target;
  if (head === base) {
    throw new Failure(`${head} is the branch that pull requests go into`, {
      hint: "Switch to the branch to propose, or name it with --head.",
    });
  }
  const story = await readStory(store, workspace, remote, head, base, proposal.imported);
  if (story.commits.length === 0)
    throw new Failure(`${head} has no commits that ${base} lacks`, { hint: "Commit your work first." });
  const chosen = title ?? (askTitle && !existing ? askTitle(proposeTitle(story)) : proposeTitle(story));

  await pushBranch(workspace, remote, head, story.tip);
  const mark = "UPDATE branches SET pushed = 1, url = coalesce(?, url) WHERE repository = ? AND name = ?";
  store.run(mark, undefined, workspace.checkout.commonDir, head);
  const describe = (limit: Forge["limit"]) => renderDescription(story, limit);
  const request = await submit(forge, open, { head, base, title: chosen, draft, describe, retitle: Boolean(title) });
  store.run(mark, request.url, workspace.checkout.commonDir, head);
  return request;
}
