import { dirname } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { findGit, tryGit } from "../git/program.ts";
import type { Context } from "../system/context.ts";
import { messageOf } from "../system/failure.ts";
import { COMMIT_HOOKS } from "./command-lines.ts";
import { type Finding, failed, fine, initCommand, warning } from "./finding.ts";
import { hasConfigHooks } from "./git-hooks.ts";
import { planGitHooks } from "./install.ts";
import { changes } from "./plan.ts";
import { type Receipt, readReceipt, USER } from "./receipts.ts";

/** `receipts` has the repository's own first, if there is one. */
export function checkGit(context: Context, [receipt]: Receipt[], checkout?: Checkout): Finding[] {
  const git = findGit(context, checkout?.root ?? context.cwd);
  if (!receipt || !git) return [warning("Git", "git is not on PATH, so its hooks were not checked")];
  const hint = `Run \`${initCommand(receipt)}\`.`;
  if (
    hasConfigHooks(git) &&
    receipt.parts.git?.some((piece) => piece.type === "section" && piece.header.startsWith("[hook "))
  ) {
    const setting = (key: string) => tryGit(git, ["config", "--get", key]).stdout.toString().trim();
    const isOff = (key: string) => /^(false|no|off|0)$/i.test(setting(key));
    const missing = COMMIT_HOOKS.filter((hook) => !setting(`hook.convtrack-${hook}.command`));
    const off = COMMIT_HOOKS.flatMap((hook) => [`hook.convtrack-${hook}.enabled`, `hook.${hook}.enabled`]).filter(
      isOff,
    );
    if (missing.length) return [failed("Git", `its config lacks the hooks for ${missing.join(", ")}`, hint)];
    if (off.length) return [failed("Git", `${off.join(", ")} is false`, `Run \`git config --unset ${off[0]}\`.`)];
    return [fine("Git", "hooks are in its config")];
  }
  if (!checkout || (receipt.scope === USER && !readReceipt(context, checkout.commonDir))) {
    return [fine("Git", "a repository gets its hooks when a session first works in it")];
  }
  try {
    const edits = planGitHooks(context, checkout)?.edits.filter((edit) => edit.wanted.length) ?? [];
    const wrong = edits.filter(changes).map((edit) => edit.path);
    if (wrong.length) return [failed("Git", `hooks are missing or out of date in ${dirname(wrong[0] ?? "")}`, hint)];
    return [fine("Git", `hooks are in ${dirname(edits[0]?.path ?? "")}`)];
  } catch (error) {
    return [failed("Git", messageOf(error), `Mend it, then run \`${initCommand(receipt)}\`.`)];
  }
}
