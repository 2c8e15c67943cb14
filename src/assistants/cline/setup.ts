import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function clineSetup(_: Context): AssistantSetup {
  return { title: "Cline", programs: [], folders: [] };
}
