import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { type AssistantSetup, matcherFor } from "../setup.ts";
import { profile } from "./profile.ts";

export function geminiSetup(context: Context): AssistantSetup {
  const { env, home } = context;
  const folder = join(env.GEMINI_CLI_HOME || home, ".gemini");
  const file = { user: join(folder, "settings.json"), project: ".gemini/settings.json", comments: true };
  return {
    title: "Gemini CLI",
    programs: ["gemini"],
    folders: [folder],
    hooks: {
      ...file,
      from: "gemini",
      events: ["SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"],
      // Its timeout is in milliseconds.
      entry: (command, event) => ({
        ...matcherFor(context, event, profile, "read_file"),
        hooks: [{ name: "convtrack", type: "command", command, timeout: 10_000 }],
      }),
      quiet: () => "{}",
      onlyInRoot: true,
      offSwitches: {
        files: [file.user, file.project],
        switches: [
          { at: ["hooksConfig", "enabled"], value: false },
          { at: ["hooksConfig", "disabled"], value: "convtrack" },
        ],
      },
    },
    server: { ...file, key: "mcpServers" },
  };
}
