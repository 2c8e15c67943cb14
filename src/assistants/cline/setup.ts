import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { PLUGIN_MARK } from "../plugin.ts";
import type { AssistantSetup } from "../setup.ts";
import { clineFolder, dataFolder } from "./folders.ts";
import { plugin } from "./plugin.ts";

/**
 * No hook file is told the prompt, so turns come from a plugin. Calls come from a hook file, since a plugin that asks for
 * them is sent the whole conversation each time, and makes Cline print a warning.
 */
export function clineSetup(context: Context): AssistantSetup {
  const both = (path: string) => ({ user: join(clineFolder(context), path), project: `.cline/${path}` });
  // Cline runs every file that is named after the event, so ours takes an extension that people's own seldom have.
  const [extension, shebang] = context.platform === "win32" ? ["ps1", ""] : ["bash", "#!/bin/sh\n"];
  return {
    title: "Cline",
    programs: ["cline"],
    folders: [dataFolder(context)],
    plugins: [
      { ...both("plugins/convtrack.js"), text: plugin },
      {
        ...both(`hooks/PostToolUse.${extension}`),
        fixedName: true,
        text: (_, hookLine) => `${shebang}# ${PLUGIN_MARK}.\n${hookLine("cline", "PostToolUse")}\n`,
      },
    ],
    server: {
      user: context.env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(context), "settings", "cline_mcp_settings.json"),
      key: "mcpServers",
    },
  };
}
