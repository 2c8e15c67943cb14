/** What one git hook leaves for the next. It is used up only by a commit that succeeds, so an aborted one consumes nothing. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import type { Context } from "../system/context.ts";
import { makePrivateFolder, readText } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";

export interface Plan {
  /** The row ids of the prompts that the commit carries, and of those among them that are only repeats. */
  prompts: number[];
  repeated: number[];
  /** The row ids of the edits that it takes, and of those that it leaves nothing of to commit. */
  taken: number[];
  closed: number[];
  /** Prompts that stop being pending, unless they have an edit newer than `lastEdit`. */
  finished: number[];
  lastEdit: number;
  parent?: string;
  /** Given while a turn may have changed these paths unseen, from how they are in `base`. */
  unscanned?: { base?: string; paths: string[] };
  /** A block that waits for the author to write a message, with what the editor opened on. */
  deferred?: { block: string; template: string; commentPrefix: string };
}

/** What post-commit sends to the inbox. */
export interface CommitEvent {
  commit: string;
  plan?: Plan | null;
  /** The message went in without its block. */
  withheld: boolean;
}

const folderOf = (context: Context): string => join(dataFolder(context), "commits");

const fileOf = (context: Context, { gitDir }: Checkout): string =>
  join(folderOf(context), `${Bun.hash(gitDir).toString(36)}.json`);

/** Null says only that our hooks are at work on a commit. */
export function savePlan(context: Context, checkout: Checkout, plan: Plan | null): void {
  makePrivateFolder(folderOf(context));
  writeFileSync(fileOf(context, checkout), JSON.stringify(plan), { mode: 0o600 });
}

export function readPlan(context: Context, checkout: Checkout): Plan | null | undefined {
  const text = readText(fileOf(context, checkout));
  return text ? JSON.parse(text) : undefined;
}

export const dropPlan = (context: Context, checkout: Checkout): void =>
  rmSync(fileOf(context, checkout), { force: true });
