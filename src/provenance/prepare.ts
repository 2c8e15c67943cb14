/** prepare-commit-msg: decides what a commit carries, and writes its block. */
import { readFileSync, writeFileSync } from "node:fs";
import { drain } from "../capture/drain.ts";
import type { Runtime } from "../capture/runtime.ts";
import { loadConfig } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { describeProblem } from "../config/sources.ts";
import type { Checkout } from "../git/checkout.ts";
import { openGit } from "../git/open.ts";
import type { GitProvider } from "../git/provider.ts";
import { checkoutRow } from "../store/checkouts.ts";
import { explainStoreError, Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { log } from "../system/log.ts";
import { blockOf, blockTexts, mergeBlocks, parseBlocks, renderBlock } from "./block.ts";
import { pathsOf, type Repository, treeCandidate } from "./candidates.ts";
import { headCommit } from "./head.ts";
import { aboveScissors, chosenPrefix, withBlock, writtenText } from "./message.ts";
import { committingSession, isAmend, isReplay } from "./occasion.ts";
import { type Plan, savePlan } from "./plan.ts";
import { type SessionPrompt, selectPrompts, unscannedActivity } from "./select.ts";
import { planSettlement } from "./settlement.ts";

/** How long a commit may wait for the store. Past it the commit goes on without a block, and its prompts stay pending. */
const DEADLINE_MS = 500;

export async function prepareMessage(
  context: Context,
  checkout: Checkout,
  file: string,
  source: string,
  startedAt: number,
) {
  const config = loadConfig(context, checkout);
  const { settings } = config;
  if (!settings.enabled) return;
  const blocking = config.problems.find((problem) => problem.blocking);
  if (blocking)
    throw new Failure(`no block was written, since the settings are unreadable: ${describeProblem(blocking)}`);
  const message = readFileSync(file, "utf8");
  // A message in another encoding would be damaged by being written back.
  if (aboveScissors(message).includes("\ufffd")) return;

  const git = openGit(context, checkout, settings, true);
  const editing = context.env.GIT_EDITOR !== ":";
  const commentPrefix = async () => (editing ? await commentPrefixOf(git, message) : undefined);
  const present = parseBlocks(aboveScissors(message));
  if (isReplay(checkout, source, message)) {
    // Squashing joins the messages of several commits.
    if (present.length > 1)
      writeFileSync(file, withBlock(message, renderBlock(mergeBlocks(present), settings), await commentPrefix()));
    return;
  }

  const head = headCommit(context, checkout);
  const headDetails = async () => (head ? (await git.log(head, { limit: 1 }))[0] : undefined);
  const amended = (await isAmend(context, source, headDetails)) ? await headDetails() : undefined;
  // `--amend -m` replaces the message, but the commit still holds the work that its block tells of.
  const inherited = amended && source === "message" && present.length === 0 ? amended.message : "";
  const {
    plan,
    prompts = [],
    files = [],
  } = (await decide({ context, settings, git, checkout, head }, amended?.id, startedAt)) ?? {};

  let [block] = blockTexts(inherited);
  if (prompts.length) {
    // Patterns may have been added since a prompt was stored.
    const redact = redactorFor(config);
    const added = blockOf(
      prompts.map((prompt) => ({ ...prompt, text: redact(prompt.text) })),
      files,
    );
    const merged = mergeBlocks([...present, ...parseBlocks(inherited), added]);
    const all = amended ? (await git.diff(amended.parents[0], { index: true })).map(({ path }) => path) : files;
    block = renderBlock({ ...merged, files: all, moreFiles: 0 }, settings);
  }
  if (block && settings.commitBlock) {
    const prefix = await commentPrefix();
    const written = writtenText(message, prefix);
    if (written && source !== "" && source !== "template") writeFileSync(file, withBlock(message, block, prefix));
    else if (plan && prefix !== undefined) plan.deferred = { block, template: written, commentPrefix: prefix };
  }
  if (plan) savePlan(context, checkout, plan);
}

async function commentPrefixOf(git: GitProvider, message: string): Promise<string> {
  const configured = (await git.config("core.commentString")) ?? (await git.config("core.commentChar")) ?? "#";
  return configured === "auto" ? chosenPrefix(message) : configured;
}

/** Undefined if no session has been here, or the store cannot be had in time. `prompts` are those that the block lacks. */
async function decide(place: Omit<Repository, "row">, amended: string | undefined, startedAt: number) {
  const { context, checkout } = place;
  try {
    const deadline = startedAt + DEADLINE_MS;
    const store = new Store(context, Math.max(deadline - context.now() - 100, 50));
    if (!drain({ context, store }, deadline)) throw new Failure("the inbox could not be drained in time");
    const row = checkoutRow(store, checkout);
    return row && (await choose({ context, store }, { ...place, row }, amended));
  } catch (error) {
    log(
      context,
      "error",
      "commit",
      `no prompts were added, and they stay pending: ${messageOf(explainStoreError(context, error))}`,
    );
    return undefined;
  }
}

async function choose(runtime: Runtime, repository: Repository, amended: string | undefined) {
  const { context, store } = runtime;
  const { settings, row, head } = repository;
  const candidate = {
    ...(await treeCandidate(repository, { index: true })),
    committer: committingSession(context, store, row.id),
  };
  const selection = await selectPrompts(runtime, settings, candidate);
  const plan: Plan = await planSettlement(runtime, repository, selection);
  if (unscannedActivity(runtime, row).spans.length) {
    plan.unscanned = {
      parent: head,
      paths: pathsOf(candidate.files),
    };
  }
  const told = new Set(store.column<number>("SELECT prompt_id FROM carried WHERE commit_id = ?", amended));
  // Amending with nothing new leaves the block as it was, whatever the batch window would repeat.
  const isNews = !amended || selection.prompts.some(({ id }) => !selection.repeated.has(id));
  const prompts: SessionPrompt[] = isNews ? selection.prompts.filter(({ id }) => !told.has(id)) : [];
  return { plan, prompts, files: candidate.files.map(({ path }) => path) };
}
