import type { Config } from "../config/load.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Context } from "../system/context.ts";

/** A checkout with the settings that hold in it. Work that may happen in any folder takes an `AnyWorkspace`. */
export interface Workspace<Held extends Checkout | undefined = Checkout> {
  context: Context;
  checkout: Held;
  config: Config;
}

export type AnyWorkspace = Workspace<Checkout | undefined>;
