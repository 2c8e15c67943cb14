import { delimiter, isAbsolute } from "node:path";
import { versionOf } from "../git/installed/state.ts";
import { findGit, withEnv } from "../git/program.ts";
import type { Context } from "../system/context.ts";
import { realPath } from "../system/files.ts";

/** On macOS `/usr/bin/git` is a stand-in, which opens an installer if this is missing. */
const APPLE_TOOLS = "/Library/Developer/CommandLineTools/usr/bin";

/**
 * Whether PATH has a git that reads hooks from its config (2.54 or later), and one that does not. Often it has both:
 * a login shell, such as the one that Codex runs commands in, may put the system's git before the user's.
 */
export function gitVersions(context: Context): { hasNew: boolean; hasOld: boolean } {
  const gits = (context.env.PATH ?? "").split(delimiter).flatMap((folder) => {
    const PATH = context.platform === "darwin" && folder === "/usr/bin" ? APPLE_TOOLS : folder;
    const git = isAbsolute(PATH) && findGit({ ...context, env: { ...context.env, PATH } }, context.cwd);
    return git ? [[realPath(git.path), withEnv(git, { PATH: context.env.PATH })] as const] : [];
  });
  const areNew = [...new Map(gits).values()].map((git) => Bun.semver.order(`${versionOf(git)}.0`, "2.54.0") >= 0);
  return { hasNew: areNew.includes(true), hasOld: areNew.includes(false) || !areNew.length };
}
