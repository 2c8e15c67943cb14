/** No hook was there to see the settings when a missed session ran, so only their files' times can say how they stood. */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SETUPS } from "../../assistants/setups.ts";
import { type Config, settingsPaths } from "../../config/load.ts";
import type { Context } from "../../system/context.ts";
import { changedAt, type Watch } from "./watch.ts";

/** Moves `onSince` past the last moment at which recording, or the assistant's hooks, may have been off. */
export function observeSwitches(context: Context, config: Config, watch: Watch): Watch {
  const { checkout, hookFiles, name, receipt } = watch;
  const theirs = SETUPS[name](context).hooks?.offSwitches?.files ?? [];
  const possible = [...settingsPaths(context, checkout, config), ...theirs, ...hookFiles];
  const switches = [...new Set(possible.map((path) => resolve(checkout.root, path)))].filter(existsSync);
  const isInDoubt = !config.settings.enabled || watch.switches.some((path) => !existsSync(path));
  const times = [watch.onSince, receipt.since[name] ?? 0, isInDoubt ? context.now() : 0, ...switches.map(changedAt)];
  return { ...watch, switches, onSince: Math.ceil(Math.max(...times)) };
}
