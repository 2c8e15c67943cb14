import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { copilotHooks } from "../copilot/setup.ts";
import { applicationFolder } from "../folders.ts";
import type { AssistantSetup } from "../setup.ts";

export function vscodeSetup(context: Context): AssistantSetup {
  const folder = join(applicationFolder(context, "Code"), "User");
  return {
    title: "VS Code",
    programs: ["code"],
    folders: [folder],
    hooks: { ...copilotHooks(context), offSwitches: undefined },
    server: {
      user: join(folder, "mcp.json"),
      project: ".vscode/mcp.json",
      comments: true,
      key: "servers",
      more: { type: "stdio" },
    },
  };
}
