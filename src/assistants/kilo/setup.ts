import type { Context } from "../../system/context.ts";
import { setupOf } from "../opencode/setup.ts";
import { KILO } from "./program.ts";

export const kiloSetup = (context: Context) => setupOf(KILO, context);
