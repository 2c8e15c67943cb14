import { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import type { Runtime } from "./runtime.ts";

/** Opens the store and brings it up to date. */
export function openRuntime(context: Context): Runtime {
  return { context, store: new Store(context) };
}
