import type { Runtime } from "../capture/runtime.ts";
import { type Config, loadConfig } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import { type GitProgram, requireGit } from "../git/program.ts";
import { Notebook } from "./notes/notebook.ts";

/** What attribution works with in one checkout. */
export interface Repository extends Runtime {
  checkout: Checkout;
  config: Config;
  git: GitProgram;
  notebook: Notebook;
}

export function openRepository(runtime: Runtime, checkout: Checkout, config?: Config): Repository {
  const { context, store } = runtime;
  config ??= loadConfig(context, checkout);
  const git = requireGit(context, checkout.root, config.settings.gitCommand, "trace lines");
  return { context, store, checkout, config, git, notebook: new Notebook(store, git, checkout.commonDir) };
}

/** A condition on a table with a `checkout_id`, given the repository's common directory as the first value. */
export const IN_REPOSITORY = "checkout_id IN (SELECT id FROM checkouts WHERE repository = ?1)";
