/** Apart from `workspace.ts`, so that recording an event loads no git provider. */

import { openGit } from "../git/open.ts";
import type { GitProvider } from "../git/provider.ts";
import type { Runtime } from "./runtime.ts";
import type { Workspace } from "./workspace.ts";

export interface GitWorkspace extends Workspace {
  git: GitProvider;
}

/** What a feature works on when it needs both git and the store. */
export type StoreWorkspace = GitWorkspace & Runtime;

export const withGit = ({ context, checkout, config }: Workspace): GitWorkspace => ({
  context,
  checkout,
  config,
  git: openGit(context, checkout, config.settings),
});

export const withStore = ({ store }: Runtime, workspace: Workspace): StoreWorkspace => ({
  ...withGit(workspace),
  store,
});
