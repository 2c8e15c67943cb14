import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { profile as claude } from "../claude/profile.ts";
import { type AssistantSetup, type HookSettings, matcherFor } from "../setup.ts";

const folderOf = ({ env, home }: Context): string => env.COPILOT_HOME || join(home, ".copilot");

/** Copilot CLI and VS Code run each other's files, so they share one, in the spelling that both understand. */
export const copilotHooks = (context: Context): HookSettings => ({
  from: "copilot",
  user: join(folderOf(context), "hooks/convtrack.json"),
  project: ".github/hooks/convtrack.json",
  events: ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"],
  // It matches hooks against Claude Code's names for its tools.
  entry: (command, event) => ({ ...matcherFor(context, event, claude, "Read"), type: "command", command, timeout: 10 }),
  required: { version: 1 },
  needsTrust: true,
  offSwitches: {
    files: [
      join(folderOf(context), "settings.json"),
      ".github/copilot/settings.json",
      ".github/copilot/settings.local.json",
    ],
    switches: [{ at: ["disableAllHooks"], value: true }],
  },
});

export const copilotSetup = (context: Context): AssistantSetup => ({
  title: "Copilot CLI",
  programs: ["copilot"],
  folders: [join(folderOf(context), "session-state")],
  hooks: copilotHooks(context),
  server: {
    user: join(folderOf(context), "mcp-config.json"),
    project: ".github/mcp.json",
    key: "mcpServers",
    more: { type: "local", tools: ["*"] },
  },
});
