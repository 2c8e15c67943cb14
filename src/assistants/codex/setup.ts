import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function codexSetup({ env, home }: Context): AssistantSetup {
  const folder = env.CODEX_HOME || join(home, ".codex");
  return {
    title: "Codex",
    programs: ["codex"],
    folders: [folder],
    hooks: {
      from: "codex",
      user: join(folder, "hooks.json"),
      project: ".codex/hooks.json",
      events: ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "Interrupt", "SessionEnd"],
      // Three seconds is the most that Codex allows these two.
      entry: (command, event) => ({
        hooks: [{ type: "command", command, timeout: /SessionEnd|Interrupt/.test(event) ? 3 : 10 }],
      }),
      rejectsBom: true,
      needsTrust: true,
      trustsEachHook: true,
      offSwitches: {
        files: [join(folder, "config.toml"), ".codex/config.toml"],
        switches: [
          { at: ["features", "hooks"], value: false },
          { at: ["hooks", "state", "{file}", "enabled"], value: false },
        ],
      },
    },
    server: { user: join(folder, "config.toml"), project: ".codex/config.toml", key: "mcp_servers" },
    lastStep: "Type /hooks in Codex and trust convtrack's hooks. Until then it skips them without a word.",
  };
}
