import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { applicationFolder } from "../folders.ts";
import { type AssistantSetup, matcherFor } from "../setup.ts";
import { profile } from "./profile.ts";

export function claudeSetup(context: Context): AssistantSetup {
  const { env, home, platform } = context;
  const folder = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  return {
    title: "Claude Code",
    programs: ["claude"],
    folders: [folder],
    hooks: {
      from: "claude",
      user: join(folder, "settings.json"),
      project: ".claude/settings.local.json",
      events: [
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PostToolUseFailure",
        "Stop",
        "StopFailure",
        "SessionEnd",
      ],
      entry: (command, event) => ({
        ...matcherFor(context, event, profile, "Read"),
        hooks: [{ type: "command", command, timeout: 10 }],
      }),
      shOnWindows: true,
      offSwitches: {
        files: [join(folder, "settings.json"), ".claude/settings.json", ".claude/settings.local.json"],
        switches: [{ at: ["disableAllHooks"], value: true }],
      },
    },
    // A server in `.mcp.json` would need approving, and that file is usually tracked.
    server: {
      user: join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
      key: "mcpServers",
      more: { type: "stdio" },
      forProject: (root) => ["projects", platform === "win32" ? root.replaceAll("\\", "/") : root],
    },
    skill: { user: join(folder, "skills/convtrack-read/SKILL.md"), project: ".claude/skills/convtrack-read/SKILL.md" },
  };
}

export function claudeDesktop(context: Context): AssistantSetup {
  const folder = applicationFolder(context, "Claude");
  return {
    title: "Claude Desktop",
    programs: [],
    folders: [folder],
    server: { user: join(folder, "claude_desktop_config.json"), key: "mcpServers" },
    lastStep: "Restart it to load the MCP server.",
  };
}
