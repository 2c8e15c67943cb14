import { type Config, loadConfig } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import { type GitProgram, requireGit } from "../git/program.ts";
import type { Context } from "../system/context.ts";

/** A checkout, with its settings and the git that they name. */
export interface Site {
  checkout: Checkout;
  config: Config;
  git: GitProgram;
}

export const siteOf = (context: Context, checkout: Checkout, config = loadConfig(context, checkout)): Site => ({
  checkout,
  config,
  git: requireGit(context, checkout.root, config.settings.gitCommand, "trace lines"),
});
