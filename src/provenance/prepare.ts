/** prepare-commit-msg: has what a commit carries decided, and writes its block. */
import { readFileSync, writeFileSync } from "node:fs";
import type { Checkout } from "../git/checkout.ts";
import { openGit } from "../git/open.ts";
import type { GitProvider } from "../git/provider.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { blockTexts, mergeBlocks, parseBlocks, renderBlock } from "./block.ts";
import { aboveScissors, chosenPrefix, withBlock, writtenText } from "./message.ts";
import { isAmend, isReplay } from "./occasion.ts";
import { savePlan } from "./plan.ts";

export async function prepareMessage(
  context: Context,
  checkout: Checkout,
  file: string,
  source: string,
  startedAt: number,
) {
  const message = readFileSync(file, "utf8");
  // A message in another encoding would be damaged by being written back.
  if (aboveScissors(message).includes("\ufffd")) return;
  const present = parseBlocks(aboveScissors(message));
  const replay = isReplay(checkout, source, message);
  if (replay && present.length < 2) return;

  // The git that runs this hook has put itself first on PATH.
  const git = openGit(context, checkout, { gitProvider: "auto", gitCommand: "git" }, true);
  const { commit: head } = await git.head();
  const staged = git.diff(head, { index: true });
  staged.catch(() => {});

  const config = await usableConfig(context, checkout);
  const { settings } = config;
  if (!settings.enabled) return;
  const commentPrefix = async () => (context.env.GIT_EDITOR === ":" ? undefined : await commentPrefixOf(git, message));
  if (replay) {
    // Squashing has joined the messages of several commits.
    return writeFileSync(file, withBlock(message, renderBlock(mergeBlocks(present), settings), await commentPrefix()));
  }

  const headDetails = async () => (head ? (await git.log(head, { limit: 1 }))[0] : undefined);
  const amended = (await isAmend(context, source, headDetails)) ? await headDetails() : undefined;
  const { decide } = await import("./decide.ts");
  const { plan, news } = await decide(context, config, { git, checkout, head, amended, staged, startedAt });

  // `--amend -m` replaces the message, but the commit still holds the work that its block tells of.
  const inherited = amended && source === "message" && present.length === 0 ? amended.message : "";
  let [block] = blockTexts(inherited);
  if (news) {
    const files = amended ? (await git.diff(amended.parents[0], { index: true })).map(({ path }) => path) : news.files;
    block = renderBlock(
      { ...mergeBlocks([...present, ...parseBlocks(inherited), news]), files, moreFiles: 0 },
      settings,
    );
  }
  if (block && settings.commitBlock) {
    const prefix = await commentPrefix();
    const written = writtenText(message, prefix);
    if (written && source !== "" && source !== "template") writeFileSync(file, withBlock(message, block, prefix));
    else if (plan && prefix !== undefined) plan.deferred = { block, template: written, commentPrefix: prefix };
  }
  if (plan) savePlan(context, checkout, plan);
}

async function usableConfig(context: Context, checkout: Checkout) {
  const config = (await import("../config/load.ts")).loadConfig(context, checkout);
  const blocking = config.settings.enabled && config.problems.find((problem) => problem.blocking);
  if (!blocking) return config;
  const { describeProblem } = await import("../config/sources.ts");
  throw new Failure(`no block was written, since the settings are unreadable: ${describeProblem(blocking)}`);
}

async function commentPrefixOf(git: GitProvider, message: string): Promise<string> {
  const configured = (await git.config("core.commentString")) ?? (await git.config("core.commentChar")) ?? "#";
  return configured === "auto" ? chosenPrefix(message) : configured;
}
