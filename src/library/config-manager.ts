import { resolve } from "node:path";
import { type Config, loadConfig } from "../config/load.ts";
import { findSetting, requireSetting, type Settings, settingOf, variableOf } from "../config/settings.ts";
import { isSettingVariable } from "../config/variables.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { AnyWorkspace } from "../runtime/workspace.ts";
import { type Context, type Env, processContext } from "../system/context.ts";
import { Failure } from "../system/failure.ts";

/** Any of the settings, by the names that they have in a config file. */
export type Configuration = Partial<Settings>;

/** Where to work. Both default to those of this process. */
export interface Surroundings {
  cwd?: string;
  env?: Env;
}

/** Settings from code enter as variables, which is how they reach the work that is done for a session later. */
export function openWorkspace(overrides: Configuration, { cwd = ".", env }: Surroundings): AnyWorkspace {
  const own = processContext();
  const home = (own.platform === "win32" ? env?.USERPROFILE : env?.HOME) || own.home;
  const context = { ...own, env: { ...(env ?? own.env) }, home, cwd: resolve(own.cwd, cwd) };
  const checkout = findCheckout(context.cwd);
  const current = libraryConfig(context, checkout).settings;
  for (const [key, raw] of Object.entries(overrides)) {
    const name = requireSetting(key);
    if (raw === undefined || Bun.deepEquals(raw, current[name])) continue;
    const { kind } = settingOf(name);
    const value = kind.parse(raw);
    if (value === undefined) throw new Failure(`${name} must be ${kind.expected}`);
    for (const variable of Object.keys(context.env)) {
      if (isSettingVariable(variable) && findSetting(variable) === name) delete context.env[variable];
    }
    context.env[variableOf(name)] = typeof value === "object" ? JSON.stringify(value) : String(value);
  }
  return { context, checkout, config: libraryConfig(context, checkout) };
}

/** A program that tracks its own conversations gets branches unless it says otherwise. */
function libraryConfig(context: Context, checkout: Checkout | undefined): Config {
  const config = loadConfig(context, checkout);
  config.settings.autoCreateBranch ||= !config.sources.autoCreateBranch;
  return config;
}

/** The settings that the command line would use here, with `overrides` on top. Throws on a bad name or value. */
export class ConfigManager {
  readonly #settings: Settings;

  constructor(overrides: Configuration = {}, surroundings: Surroundings = {}) {
    this.#settings = openWorkspace(overrides, surroundings).config.settings;
  }

  getConfig(): Settings {
    return structuredClone(this.#settings);
  }
}
