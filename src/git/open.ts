import type { Settings } from "../config/settings.ts";
import type { Context } from "../system/context.ts";
import type { Checkout } from "./checkout.ts";
import { installedProvider } from "./installed/provider.ts";
import { findGit, requireGit } from "./program.ts";
import type { GitProvider } from "./provider.ts";

export type GitSettings = Pick<Settings, "gitProvider" | "gitCommand">;

/** `inHook` is for git's own hooks, where the index being committed may be a temporary one. */
export function openGit(context: Context, checkout: Checkout, settings: GitSettings, inHook = false): GitProvider {
  const git =
    findGit(context, checkout.root, settings.gitCommand, inHook) ??
    requireGit(context, checkout.root, settings.gitCommand, "read this repository");
  return installedProvider(git, checkout);
}
