/**
 * The worker runs outside an assistant's sandbox, in repositories whose config a command inside it may have written.
 * So looking at a work tree, or writing a note, must not start the programs that such a repository names.
 */
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { findCheckout } from "./checkout.ts";

/** Most configs have none of these, which saves asking git. */
const MAY_NAME_PROGRAM = /\[\s*(filter|include)|fsmonitor|worktreeconfig/i;
const KEYS = "^(core\\.fsmonitor|filter\\..*\\.(clean|process))$";
/** Git's own monitor, or none. */
const BOOLEAN = /^(true|false|yes|no|on|off|[01]|)$/i;

/** The commands by which we write our own refs, and the settings that keep them from running a hook. */
export const WRITES_REFS = ["update-ref", "fast-import", "reflog"];
export const WITHOUT_REF_HOOK = { "core.hooksPath": "/dev/null", "hook.reference-transaction.enabled": "false" };

export interface OwnPrograms {
  /** The settings that turn off each kind. */
  monitor: Record<string, string>;
  filters: Record<string, string>;
}

/** `ask` runs git in `cwd`, and returns the fields that it prints. The user's and the system's config are trusted. */
export function ownPrograms(cwd: string, ask: (args: string[]) => string[]): OwnPrograms {
  const off: OwnPrograms = { monitor: {}, filters: {} };
  const checkout = findCheckout(cwd);
  if (!checkout || !MAY_NAME_PROGRAM.test(readText(join(checkout.commonDir, "config")) ?? "")) return off;
  const fields = ask(["config", "-z", "--show-scope", "--get-regexp", KEYS]);
  for (let at = 0; at < fields.length; at += 2) {
    if (fields[at] !== "local" && fields[at] !== "worktree") continue;
    const [, key = "", value = ""] = fields[at + 1]?.match(/^([^\n]*)\n?(.*)$/s) ?? [];
    if (key.startsWith("filter."))
      Object.assign(off.filters, { [key]: "", [key.replace(/\w+$/, "required")]: "false" });
    else if (!BOOLEAN.test(value)) off.monitor[key] = "";
  }
  return off;
}
