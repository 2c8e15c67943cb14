/** Remembers where the user ran `init`, and which of that repository's own settings they accepted by doing so. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import type { Context } from "../system/context.ts";
import { makePrivateFolder, readText, writeAtomically } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";
import type { Settings } from "./settings.ts";

const folderOf = (context: Context): string => join(dataFolder(context), "consent");

type Repository = Pick<Checkout, "commonDir">;

const fileOf = (context: Context, checkout: Repository): string =>
  join(folderOf(context), `${Bun.SHA256.hash(checkout.commonDir, "hex").slice(0, 32)}.json`);

/** Undefined if `init` was never run in this repository. */
export function readConsent(context: Context, checkout: Repository): Partial<Settings> | undefined {
  const text = readText(fileOf(context, checkout));
  return text ? JSON.parse(text).accepted : undefined;
}

export function giveConsent(context: Context, checkout: Repository, accepted: Partial<Settings>): void {
  makePrivateFolder(folderOf(context));
  writeAtomically(fileOf(context, checkout), JSON.stringify({ repository: checkout.commonDir, accepted }), 0o600);
}

export function withdrawConsent(context: Context, checkout: Repository): void {
  rmSync(fileOf(context, checkout), { force: true });
}
