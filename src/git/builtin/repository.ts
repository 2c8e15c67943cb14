import type { Context } from "../../system/context.ts";
import type { Checkout } from "../checkout.ts";
import type { GitConfig } from "./config.ts";
import type { Objects } from "./objects.ts";

/** What each of the builtin provider's operations works on. */
export interface BuiltinGit {
  context: Context;
  checkout: Checkout;
  config: GitConfig;
  objects: Objects;
  indexFile: string;
}
