/** post-commit: sends the plan to the inbox with the commit's id. Like an assistant's hook, it does without `node:fs`. */

import { settingsInEnv } from "../config/variables.ts";
import { type CommitEvent, handoverFile, readHandover } from "../runtime/commit-plan.ts";
import { post, startWorker } from "../runtime/post-event.ts";
import type { Context } from "../system/context.ts";
import { aboveScissors, BLOCK_TITLE } from "./message.ts";

export async function reportCommit(context: Context, at: number): Promise<void> {
  const handover = await readHandover(context, context.cwd);
  if (!handover) return;
  const { plan, headFile, messageFile } = handover;
  const [commit, message] = await Promise.all([
    headFile ? Bun.file(headFile).text() : askGit(context),
    plan?.prompts.length ? Bun.file(messageFile).text() : "",
  ]);
  const event: CommitEvent = {
    commit: commit.trim(),
    plan: plan && { ...plan, deferred: undefined },
    // A block that still waits, as after `--no-verify`, was never seen, and so was not refused.
    withheld: !plan?.deferred && !aboveScissors(message).includes(BLOCK_TITLE),
  };
  await reportGitEvent(context, "post-commit", at, JSON.stringify(event));
  await handoverFile(context, context.cwd).delete();
}

export async function reportGitEvent(context: Context, name: string, at: number, payload: string): Promise<void> {
  await post(
    context,
    { name, at, cwd: context.cwd, variables: settingsInEnv(context.env).variables },
    Buffer.from(payload),
  );
  startWorker(context);
}

async function askGit(context: Context): Promise<string> {
  const { requireGit } = await import("../git/program.ts");
  const { headCommit } = await import("../git/installed/state.ts");
  return headCommit(requireGit(context, context.cwd, "git", "read a reftable"));
}
