import type { Settings } from "../config/settings.ts";
import { parseRemote } from "../forges/remote.ts";
import { guessKind } from "../forges/site.ts";
import { submit } from "../forges/submit.ts";
import { checkoutHere } from "../git/checkout.ts";
import type { GitProvider as Plumbing } from "../git/provider.ts";
import { withGit } from "../runtime/git-workspace.ts";
import type { AnyWorkspace } from "../runtime/workspace.ts";
import { findRemote, requireRemote } from "../talk/remote.ts";
import { type Configuration, openWorkspace, type Surroundings } from "./config-manager.ts";

const repositoryOf = (workspace: AnyWorkspace) => withGit({ ...workspace, checkout: checkoutHere(workspace.context) });

/** Git's plumbing for one checkout. A tracker works where its provider does. */
export interface GitProvider extends Plumbing {
  readonly settings: Configuration;
  readonly surroundings: Surroundings;
}

export const GitProviderFactory = {
  /** Without a type, the setting `gitProvider` decides. Throws outside a repository. */
  async create(type?: Settings["gitProvider"], surroundings: Surroundings = {}): Promise<GitProvider> {
    const settings = type ? { gitProvider: type } : {};
    const { git, context } = repositoryOf(openWorkspace(settings, surroundings));
    return Object.assign(git, { settings, surroundings: { ...surroundings, cwd: context.cwd } });
  },
};

export interface MergeRequest {
  title: string;
  description: string;
  sourceBranch: string;
  targetBranch: string;
  draft?: boolean;
}

export interface MergeRequestProvider {
  /** Only the factory's providers have these. One of your own needs only the method. */
  readonly type?: Settings["mergeRequestProvider"];
  readonly settings?: Configuration;
  /** Opens the request for a branch that has been pushed, or updates the open one, and returns its address. */
  createMergeRequest(request: MergeRequest): Promise<string | undefined>;
}

function provider(type: Settings["mergeRequestProvider"], settings: Configuration, surroundings: Surroundings) {
  openWorkspace(settings, surroundings);
  return {
    type,
    settings,
    async createMergeRequest({ title, description, sourceBranch: head, targetBranch: base, draft = false }) {
      if (type === "none") return undefined;
      const repository = repositoryOf(openWorkspace(settings, surroundings));
      const forge = (await (await requireRemote(repository, head)).connection()).forge();
      const submission = { head, base, title, draft, describe: () => description, retitle: true };
      if (!forge) return undefined;
      const own = await forge.repository();
      const requests = forge.requests(own, own);
      return (await submit(requests, await requests.find(head), submission)).url;
    },
  } satisfies MergeRequestProvider;
}

export const MergeRequestProviderFactory = {
  create: (type: Settings["mergeRequestProvider"], surroundings: Surroundings = {}): MergeRequestProvider =>
    provider(type, { mergeRequestProvider: type }, surroundings),

  /** Goes by the settings and the remote's address. The type is `auto` where only the host itself can say more. */
  async autoDetect(surroundings: Surroundings = {}): Promise<MergeRequestProvider> {
    const workspace = openWorkspace({}, surroundings);
    const { settings } = workspace.config;
    if (settings.mergeRequestProvider !== "auto") return provider(settings.mergeRequestProvider, {}, surroundings);
    const remote = workspace.checkout && (await findRemote(repositoryOf(workspace)));
    const address = remote && parseRemote(remote.url);
    const type = address ? ((await guessKind(workspace.context, settings, address)) ?? "auto") : "none";
    return provider(type, {}, surroundings);
  },
};
