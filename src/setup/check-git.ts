import { dirname } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { configValue } from "../git/installed/state.ts";
import { findGit, type GitProgram } from "../git/program.ts";
import type { Context } from "../system/context.ts";
import { messageOf } from "../system/failure.ts";
import { COMMIT_HOOKS } from "./command-lines.ts";
import { type Diagnosis, failed, fine, initCommand } from "./diagnosis.ts";
import { planGitHooks } from "./install.ts";
import { changes } from "./plan.ts";
import { type Receipt, readReceipt } from "./receipts.ts";

/** `receipts` has the repository's own first, if there is one. */
export function checkGit(context: Context, receipts: Receipt[], checkout?: Checkout): Diagnosis[] {
  const git = findGit(context, checkout?.root ?? context.cwd);
  const hint = `Run \`${initCommand(receipts[0] as Receipt)}\`.`;
  const findings = [
    git && receipts.some((receipt) => receipt.parts.config) ? checkConfig(git, hint) : undefined,
    checkout && readReceipt(context, checkout.commonDir) ? checkFolder(context, checkout, hint) : undefined,
  ].filter((finding) => finding !== undefined);
  return findings.length ? findings : [fine("Git", "a repository gets its hooks when a session first works in it")];
}

function checkConfig(git: GitProgram, hint: string): Diagnosis {
  const setting = (key: string) => configValue(git, key)?.trim() ?? "";
  const missing = COMMIT_HOOKS.filter((hook) => !setting(`hook.convtrack-${hook}.command`));
  if (missing.length) return failed("Git", `its config lacks the hooks for ${missing.join(", ")}`, hint);
  const switches = COMMIT_HOOKS.flatMap((hook) => [`hook.convtrack-${hook}.enabled`, `hook.${hook}.enabled`]);
  const off = switches.find((key) => /^(false|no|off|0)$/i.test(setting(key)));
  return off
    ? failed("Git", `${off} is false`, `Run \`git config --unset ${off}\`.`)
    : fine("Git", "hooks are in its config");
}

function checkFolder(context: Context, checkout: Checkout, hint: string): Diagnosis | undefined {
  try {
    const plan = planGitHooks(context, checkout);
    const paths = new Set(plan?.receipt.parts.folder?.map((piece) => piece.path));
    const edits = plan?.edits.filter((edit) => paths.has(edit.path)) ?? [];
    const wrong = edits.find(changes);
    if (wrong) return failed("Git", `hooks are missing or out of date, starting with ${wrong.path}`, hint);
    return edits[0] && fine("Git", `hooks are in ${dirname(edits[0].path)}`);
  } catch (error) {
    return failed("Git", messageOf(error), hint);
  }
}
