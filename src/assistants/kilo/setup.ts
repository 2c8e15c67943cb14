import type { Context } from "../../system/context.ts";
import type { AssistantSetup } from "../setup.ts";

export function kiloSetup(_: Context): AssistantSetup {
  return { title: "Kilo", programs: [], folders: [] };
}
