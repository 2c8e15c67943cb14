import type { Env } from "../system/context.ts";

/** What `git rev-parse --local-env-vars` lists, and a hook's identity: they tie a process to one command in one repository. */
const COMMAND_VARIABLES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|CONFIG|CONFIG_PARAMETERS|EDITOR|EXEC_PATH|REFLOG_ACTION|AUTHOR_\w+|COMMITTER_DATE|\w+_PATHSPECS)$/;

/** Keeps git from asking a partial clone's remote, by whatever program its config names, for an object. */
export const withoutLazyFetch = (env: Env): Env => ({ ...env, GIT_NO_LAZY_FETCH: "1" });

/** The environment without what a surrounding git command put there. */
export const outsideGit = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !COMMAND_VARIABLES.test(name)));
