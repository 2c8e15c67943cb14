import { remoteNotesRef } from "../../git/installed/notes.ts";
import { remoteNames, upstreamRemote } from "../../git/installed/state.ts";
import { isPlainName, isRefName } from "../../git/names.ts";
import type { GitProgram } from "../../git/program.ts";
import { Failure } from "../../system/failure.ts";

/** The one named, or else the current branch's, `origin` or the only one. */
export function chooseRemote(git: GitProgram, named?: string): string {
  const remotes = remoteNames(git).filter((name) => isPlainName(name) && isRefName(remoteNotesRef(name)));
  const wishes =
    named === undefined ? [upstreamRemote(git), "origin", remotes.length === 1 ? remotes[0] : ""] : [named];
  const remote = wishes.find((name) => name && remotes.includes(name));
  if (remote) return remote;
  if (remotes.length === 0)
    throw new Failure("This repository has no remote", { hint: "Add one with `git remote add`." });
  throw new Failure(named === undefined ? "This repository has several remotes" : `There is no remote "${named}"`, {
    hint: `Name one of these: ${remotes.join(", ")}.`,
  });
}
