import type { Config } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { followMove } from "../store/checkouts.ts";
import { Notebook } from "./notes/notebook.ts";
import { type Site, siteOf } from "./site.ts";

/** What attribution works with in one checkout. */
export interface Repository extends Runtime, Site {
  notebook: Notebook;
}

export function repositoryAt({ context, store }: Runtime, { checkout, config, git }: Site): Repository {
  followMove(store, checkout);
  return { context, store, checkout, config, git, notebook: new Notebook(store, git, checkout.commonDir) };
}

export const openRepository = (runtime: Runtime, checkout: Checkout, config?: Config): Repository =>
  repositoryAt(runtime, siteOf(runtime.context, checkout, config));

/** A condition on a table with a `checkout_id`, given the repository's common directory as the first value. */
export const IN_REPOSITORY = "checkout_id IN (SELECT id FROM checkouts WHERE repository = ?1)";
