import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function opencodeSetup(_: Context): AssistantSetup {
  return { title: "OpenCode", programs: [], folders: [] };
}
