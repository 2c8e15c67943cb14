import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function cursorSetup({ home }: Context): AssistantSetup {
  const folder = join(home, ".cursor");
  return {
    title: "Cursor",
    programs: ["cursor", "cursor-agent"],
    folders: [folder],
    hooks: {
      from: "cursor",
      user: join(folder, "hooks.json"),
      project: ".cursor/hooks.json",
      comments: true,
      events: [
        "sessionStart",
        "beforeSubmitPrompt",
        "afterFileEdit",
        "postToolUse",
        "postToolUseFailure",
        "afterAgentResponse",
        "stop",
        "sessionEnd",
      ],
      entry: (command) => ({ command, timeout: 10 }),
      required: { version: 1 },
      quiet: (event) => (event === "beforeSubmitPrompt" ? '{"continue":true}' : "{}"),
      projectVariable: "CURSOR_PROJECT_DIR",
    },
    server: { user: join(folder, "mcp.json"), project: ".cursor/mcp.json", comments: true, key: "mcpServers" },
  };
}
