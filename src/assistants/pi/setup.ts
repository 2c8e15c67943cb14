import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";
import { extension } from "./extension.ts";
import { agentFolder } from "./folders.ts";

export const piSetup = (context: Context): AssistantSetup => ({
  title: "Pi",
  // Other programs are called `pi` too.
  programs: [],
  folders: [agentFolder(context)],
  // One in the repository would be loaded only once the folder is trusted, and never from a subfolder.
  plugins: [{ user: join(agentFolder(context), "extensions", "convtrack.js"), text: extension }],
  server: {
    user: join(agentFolder(context), "mcp.json"),
    project: ".pi/mcp.json",
    key: "mcpServers",
    // Otherwise Pi gives the model a scripting tool to reach ours with.
    more: { exposure: "direct" },
  },
});
