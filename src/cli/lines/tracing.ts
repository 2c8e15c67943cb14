import { resolve } from "node:path";
import { type FileBlaming, startBlame } from "../../attribution/git-blame.ts";
import { NOTES_REF } from "../../attribution/notes/ref.ts";
import { findCheckout } from "../../git/checkout.ts";
import { type GitProgram, gitLine } from "../../git/program.ts";
import type { Terminal } from "../terminal.ts";

/** Git takes longest, so it is started before the store is opened and before the rest of the code is loaded. */
export function startTracing(terminal: Terminal, file: string): FileBlaming {
  const path = resolve(terminal.context.cwd, file);
  return startBlame(terminal.context, findCheckout(path) ?? terminal.checkout(), path);
}

/** For an answer with no credit in it: a clone gets no notes until it asks for them. */
export function suggestFetch(terminal: Terminal, git: GitProgram): void {
  const first = gitLine(git, ["for-each-ref", "--count=1", "--format=%(refname)", NOTES_REF, "refs/remotes"]);
  if (first && first !== NOTES_REF)
    terminal.say("This clone has no notes. `convtrack sync --fetch` gets what your team has shared.");
}
