import { join } from "node:path";
import { type Checkout, headBranch } from "../git/checkout.ts";
import { findGit, gitLine } from "../git/program.ts";
import type { Context } from "../system/context.ts";
import { readText } from "../system/files.ts";

/** HEAD's commit, inside a git hook. Around a commit its ref is nearly always a plain file, which saves a process. */
export function headCommit(context: Context, checkout: Checkout): string | undefined {
  const branch = headBranch(checkout);
  const file = branch ? join(checkout.commonDir, "refs", "heads", branch) : join(checkout.gitDir, "HEAD");
  const id = readText(file)?.match(/^[0-9a-f]{40,64}/)?.[0];
  const git = id ? undefined : findGit(context, checkout.root, "git", true);
  return git ? gitLine(git, ["rev-parse", "-q", "--verify", "HEAD"]) : id;
}
