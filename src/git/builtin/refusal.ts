import { Failure } from "../../system/failure.ts";

/** For what the builtin provider would get wrong. `cause` completes "The git program is needed, because …". */
export const needsGit = (cause: string): Failure =>
  new Failure(`The git program is needed, because ${cause}`, {
    hint: "Install git, and leave the gitProvider setting at auto.",
  });
