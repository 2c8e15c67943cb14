/** Remembers where the user ran `init`, what they chose there, and which of the repository's own settings they accepted. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import type { Context } from "../system/context.ts";
import { makePrivateFolder, readText, writeAtomically } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";
import type { Settings } from "./settings.ts";
import { fromConfigFile, type SettingsSource } from "./sources.ts";

const folderOf = (context: Context): string => join(dataFolder(context), "consent");

/** Stands for the repositories of `init --global`. */
export const EVERYWHERE: Pick<Checkout, "commonDir"> = { commonDir: "everywhere" };

const fileOf = (context: Context, { commonDir }: Pick<Checkout, "commonDir">, ending = "json"): string =>
  join(folderOf(context), `${Bun.SHA256.hash(commonDir, "hex").slice(0, 32)}.${ending}`);

const choicesFile = (context: Context, checkout: Pick<Checkout, "commonDir">): string =>
  fileOf(context, checkout, "chosen.json");

/** The settings that options of `init` have set. They are kept here because the repository's own file may be tracked. */
export function readChoices(context: Context, checkout: Pick<Checkout, "commonDir">): SettingsSource | undefined {
  const source = fromConfigFile(choicesFile(context, checkout));
  return source && { ...source, name: checkout === EVERYWHERE ? "init --global --branches" : "init --branches" };
}

export function keepChoices(context: Context, checkout: Pick<Checkout, "commonDir">, choices: Partial<Settings>): void {
  makePrivateFolder(folderOf(context));
  writeAtomically(choicesFile(context, checkout), JSON.stringify(choices), 0o600);
}

/** Undefined if `init` was never run in this repository. */
export function readConsent(context: Context, checkout: Pick<Checkout, "commonDir">): Partial<Settings> | undefined {
  const text = readText(fileOf(context, checkout));
  return text ? JSON.parse(text).accepted : undefined;
}

export function giveConsent(
  context: Context,
  checkout: Pick<Checkout, "commonDir">,
  accepted: Partial<Settings>,
): void {
  makePrivateFolder(folderOf(context));
  writeAtomically(fileOf(context, checkout), JSON.stringify({ repository: checkout.commonDir, accepted }), 0o600);
}

export function withdrawConsent(context: Context, checkout: Pick<Checkout, "commonDir">): void {
  for (const path of [fileOf(context, checkout), choicesFile(context, checkout)]) rmSync(path, { force: true });
}
