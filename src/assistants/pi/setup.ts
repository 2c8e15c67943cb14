import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function piSetup(_: Context): AssistantSetup {
  return { title: "Pi", programs: [], folders: [] };
}
