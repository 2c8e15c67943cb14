import type { Config } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { followMove } from "../store/checkouts.ts";
import { type GitProgramWorkspace, withGitProgram } from "./git-program-workspace.ts";
import { mergeNewlyFetched } from "./notes/merge-fetched.ts";
import { Notebook } from "./notes/notebook.ts";

/** A workspace with the store and its repository's notes. */
export interface NotesWorkspace extends Runtime, GitProgramWorkspace {
  notebook: Notebook;
}

export function withNotes(
  { context, store }: Runtime,
  { checkout, config, git, unreadable }: GitProgramWorkspace,
): NotesWorkspace {
  followMove(store, checkout);
  const notebook = new Notebook(store, git, checkout.commonDir);
  if (!store.isCopy) mergeNewlyFetched({ context, store, git, notebook });
  return { context, store, checkout, config, git, unreadable, notebook };
}

export const openNotes = (runtime: Runtime, checkout: Checkout, config?: Config): NotesWorkspace =>
  withNotes(runtime, withGitProgram(runtime.context, checkout, config));

/** A condition on a table with a `checkout_id`, given the repository's common directory as the first value. */
export const IN_REPOSITORY = "checkout_id IN (SELECT id FROM checkouts WHERE repository = ?1)";
