import { flag } from "../config/kinds.ts";
import { stricterVariables } from "../config/stricter.ts";
import { settingsInEnv } from "../config/variables.ts";
import { findCheckout } from "../git/checkout.ts";
import { sandboxHandoverFile } from "../runtime/commit-plan.ts";
import { leave } from "../runtime/left-events.ts";
import type { Context } from "../system/context.ts";
import { isSandboxed } from "../system/sandbox.ts";

/** What git hooks use in place of the data folder, since git can only commit where it can write. Undefined outside a sandbox. */
export function sandboxedGit(context: Context) {
  const gitDir = isSandboxed(context) ? findCheckout(context.cwd)?.gitDir : undefined;
  if (!gitDir) return undefined;
  const send = (name: string, at: number, payload: string): void => {
    // Only switches, since a pattern to redact may spell out its secret.
    const switches = Object.entries(stricterVariables(settingsInEnv(context.env).variables)).filter(
      ([, value]) => flag.parse(value) !== undefined,
    );
    leave(context, gitDir, { name, at, cwd: ".", variables: Object.fromEntries(switches) }, payload);
  };
  return { handover: sandboxHandoverFile(gitDir), send };
}
