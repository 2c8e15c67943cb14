import { loadConfig } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import { type GitProgram, requireGit } from "../git/program.ts";
import type { Workspace } from "../runtime/workspace.ts";
import type { Context } from "../system/context.ts";

/** Attribution needs the installed git, whatever `gitProvider` says. */
export interface GitProgramWorkspace extends Workspace {
  git: GitProgram;
}

export function withGitProgram(
  context: Context,
  checkout: Checkout,
  config = loadConfig(context, checkout),
): GitProgramWorkspace {
  return {
    context,
    checkout,
    config,
    git: requireGit(context, checkout.root, config.settings.gitCommand, "trace lines"),
  };
}
