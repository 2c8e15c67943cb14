/** All that the hook itself must know of the assistants. It loads nothing, so that the hook stays fast. */
import type { Context } from "../system/context.ts";

/** An event's name however it was spelled: `PostToolUse`, `post-tool-use` and `postToolUse` are one. */
export const eventName = (spelled: string): string => spelled.replace(/[-_]/g, "").toLowerCase();

export const isToolEvent = (name: string): boolean => /tool|^after(file|shell|mcp|agentresponse)|^action$/.test(name);

export const isTurnEvent = (name: string): boolean =>
  /^(userpromptsubmit(ted)?|beforesubmitprompt|(before|after)agent|(agent|subagent)?stop(failure)?)$/.test(name);

/** Events that an assistant can be set to send, but that tell us nothing. */
export const isIgnoredEvent = (name: string): boolean =>
  /^(pre|before|permission|subagent|elicitation|worktree|task|teammate|notification)|compact|^after(model|mcp|tab|agentthought)/.test(
    name,
  );

/**
 * What to print. Cursor and Gemini CLI want JSON, while Claude Code and Codex pass any output to the model or reject it.
 * Cursor also runs the hooks that were written for Claude Code, so its payload counts for more than `--from`.
 */
export function hookReply(name: string, from: string | undefined, payload: Buffer): string {
  if (from === "cursor" || payload.includes('"cursor_version"')) {
    return name.includes("prompt") ? '{"continue":true}' : "{}";
  }
  return from === "gemini" || (!from && /^(before|after)(agent|tool)$/.test(name)) ? "{}" : "";
}

/** Cursor runs a user's hooks in its own folder. */
export const hookFolder = ({ env, cwd }: Context): string => env.CURSOR_PROJECT_DIR || cwd;
