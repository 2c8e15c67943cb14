/** git's own hooks. Only prepare-commit-msg opens the store; the others pass on what it decided. */
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { post, startWorker } from "../capture/post.ts";
import { settingsInEnv } from "../config/variables.ts";
import { keepsRefsInFiles, readHead } from "../git/builtin/refs.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { Context } from "../system/context.ts";
import { readText, realPath } from "../system/files.ts";

import { aboveScissors, BLOCK_TITLE, chosenPrefix, withBlock, withoutBlocks, writtenText } from "./message.ts";
import { type CommitEvent, dropPlan, readPlan, savePlan } from "./plan.ts";

export async function runGitHook(context: Context, name: string, args: string[], startedAt: number): Promise<void> {
  const checkout = findCheckout(context.cwd);
  const { GIT_DIR } = context.env;
  // With its own GIT_DIR, as dotfile managers use, the commit is not to the repository that this folder is in.
  if (!checkout || (GIT_DIR && realPath(resolve(context.cwd, GIT_DIR)) !== checkout.gitDir)) return;
  const send = async (payload: string | Buffer) => {
    const { variables } = settingsInEnv(context.env);
    await post(context, { name, at: startedAt, cwd: checkout.root, variables }, Buffer.from(payload));
    startWorker(context);
  };

  switch (name) {
    case "prepare-commit-msg":
      savePlan(context, checkout, null);
      return (await import("./prepare.ts")).prepareMessage(context, checkout, args, startedAt);
    case "commit-msg":
      return finishMessage(context, checkout, resolve(context.cwd, args[0] ?? ""));
    case "post-commit":
      await send(JSON.stringify(await commitEvent(context, checkout)));
      return dropPlan(context, checkout);
    case "post-rewrite":
      return send(readFileSync(0));
    case "pre-push":
      return (await import("../attribution/pre-push.ts")).prePush(context, args);
  }
}

/** After the editor. A message with nothing of the author's in it must abort the commit, so it is given no block and keeps none. */
function finishMessage(context: Context, checkout: Checkout, file: string): void {
  if (context.env.GIT_EDITOR === ":") return;
  const message = readFileSync(file, "utf8");
  const bare = withoutBlocks(message);
  if (bare !== message && !writtenText(bare, chosenPrefix(message))) writeFileSync(file, bare);
  const plan = readPlan(context, checkout);
  const deferred = plan?.deferred;
  if (!deferred) return;
  const written = writtenText(message, deferred.commentPrefix);
  if (!written || written === deferred.template || aboveScissors(message).includes("\ufffd")) return;
  writeFileSync(file, withBlock(message, deferred.block, deferred.commentPrefix));
  savePlan(context, checkout, { ...plan, deferred: undefined });
}

async function commitEvent(context: Context, checkout: Checkout): Promise<CommitEvent> {
  const plan = readPlan(context, checkout);

  const message = plan?.prompts.length ? (readText(join(checkout.gitDir, "COMMIT_EDITMSG")) ?? "") : "";
  return {
    commit: (await headCommit(context, checkout)) ?? "",
    // With `--no-verify` the block never had its chance, and the prompts stay pending.
    plan: plan?.deferred ? { ...plan, deferred: undefined, prompts: [], finished: [] } : plan,
    withheld: !aboveScissors(message).includes(BLOCK_TITLE),
  };
}

async function headCommit(context: Context, checkout: Checkout): Promise<string | undefined> {
  if (keepsRefsInFiles(checkout)) return readHead(checkout).commit;
  return (await import("../git/open.ts"))
    .openGit(context, checkout, { gitProvider: "git", gitCommand: "git" }, true)
    .resolve("HEAD");
}
