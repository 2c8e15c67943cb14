import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { mainCheckout } from "../git/linked.ts";
import { mayBeTracked } from "../git/tracked.ts";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { configFolder } from "../system/folders.ts";
import { readConsent } from "./consent.ts";
import { SETTING_NAMES, type SettingName, type Settings, settingOf } from "./settings.ts";
import { type Entry, fromConfigFile, fromEnvFile, fromEnvironment, type Problem, type Source } from "./sources.ts";
import { settingsInEnv, WITHHELD } from "./variables.ts";

export interface Config {
  settings: Settings;
  /** Where each setting came from; a default has no entry. */
  sources: Partial<Record<SettingName, string>>;
  problems: Problem[];
  /** No problem is blocking. While this is false, nothing may be published or sent. */
  readable: boolean;
  /** What tracked files ask for that shows or sends more than the default. Running `init` accepts these. */
  requests: Partial<Settings>;
  /** Those of `requests` that have not been accepted, and so are not in effect. */
  unaccepted: SettingName[];
  /** Every credential that any source names, in effect or not, for redaction. */
  credentials: string[];
}

const CONFIG_FILES = ["config.json", "config", "config.yaml", "config.yml"];

/** The settings file in a folder, or where a new one would go. */
export const configFileIn = (folder: string): string =>
  CONFIG_FILES.map((name) => join(folder, name)).find((path) => existsSync(path)) ?? join(folder, "config.json");

export const talkFolder = (checkout: Checkout, settings: Settings): string =>
  resolve(checkout.root, settings.talkDirectory);

/** Whether a folder is in the work tree, after symlinks, and is neither its root nor git's own. */
export function staysInside(checkout: Checkout, folder: string): boolean {
  const path = pathWithin(checkout.root, realPath(resolve(checkout.root, folder)));
  return Boolean(path) && !/(^|\/)\.git(\/|$)/i.test(path ?? "");
}

/** The settings in effect in a checkout, or outside any. */
export function loadConfig(context: Context, checkout?: Checkout): Config {
  const { OB_PROJECT_ROOT } = context.env;
  const user = fromConfigFile(configFileIn(configFolder(context)));
  const named = OB_PROJECT_ROOT ? fromEnvFile(resolve(context.cwd, OB_PROJECT_ROOT, ".env.local")) : undefined;
  const environment = fromEnvironment(context.env);
  if (!checkout) return merge(context, undefined, [user], [], [named, environment]);

  const { root } = checkout;
  const shared = fromConfigFile(join(root, "conversation-tracker.config.json"));
  const envFiles = envFilesIn(root);
  // Every other source may move the folder that the last one is in.
  const movesTalk = [user, shared, ...envFiles, named, environment].some((source) => has(source, "talkDirectory"));
  const talkDirectory = movesTalk
    ? merge(context, checkout, [user], [shared, ...envFiles], [named, environment]).settings.talkDirectory
    : ".talk";
  const talk = fromConfigFile(configFileIn(resolve(root, talkDirectory)));
  const inherited = inheritedSources(context, checkout, talkDirectory);
  return merge(context, checkout, [user], [...inherited, shared, talk, ...envFiles], [named, environment]);
}

const envFilesIn = (root: string): Sources => [".env", ".env.local"].map((name) => fromEnvFile(join(root, name)));

/** git gives a linked worktree only tracked files, so it goes by the untracked settings of the main one. */
function inheritedSources(context: Context, checkout: Checkout, talkDirectory: string): Sources {
  const main = checkout.gitDir === checkout.commonDir ? undefined : mainCheckout(checkout);
  if (!main || main.root === checkout.root) return [];
  const configs = [
    join(main.root, "conversation-tracker.config.json"),
    configFileIn(resolve(main.root, talkDirectory)),
  ];
  return [...configs.map((path) => fromConfigFile(path)), ...envFilesIn(main.root)].flatMap((source) => {
    const says = source && source.entries.length + source.problems.length > 0;
    return says && !mayBeTracked(context, main, source.name) ? [{ ...source, checkout: main }] : [];
  });
}

/** `checkout` is set on a file of another work tree. */
type Sources = ((Source & { checkout?: Checkout }) | undefined)[];

const has = (source: Source | undefined, name: SettingName): boolean =>
  source?.entries.some((entry) => entry.name === name) ?? false;

/** Applies the sources from lowest to highest. Only those of the repository are screened. */
function merge(context: Context, checkout: Checkout | undefined, below: Sources, repository: Sources, above: Sources) {
  const values: Record<string, unknown> = {};
  for (const name of SETTING_NAMES) values[name] = settingOf(name).default;
  const config: Config = {
    settings: values as Settings,
    sources: {},
    problems: [],
    readable: true,
    requests: {},
    unaccepted: [],
    credentials: settingsInEnv(context.env).credentials,
  };
  const own = new Map(below.flatMap((source) => source?.entries ?? []).map(({ name, value }) => [name, value]));
  for (const source of [...below, ...repository, ...above]) {
    if (!source) continue;
    config.problems.push(...source.problems);
    const screen =
      checkout && repository.includes(source)
        ? screener(context, source.checkout ?? checkout, source, own, config)
        : undefined;
    // Many projects have a SUPABASE_URL of their own. Our key goes only to the one that was set beside it.
    const paired = has(source, "ingest.supabaseUrl") && has(source, "ingest.accessKey");
    for (const entry of source.entries) {
      const { name, value } = entry;
      const { trust } = settingOf(name);
      if (trust === "credential") config.credentials.push(value as string);
      if (!paired && (name === "ingest.supabaseUrl" || name === "ingest.accessKey")) continue;
      const refusal = screen?.(entry);
      if (refusal) {
        config.problems.push({ source: source.name, line: entry.line, message: `${name} ${refusal}`, blocking: false });
        continue;
      }
      values[name] = trust === "additive" ? [values[name], value].flat() : value;
      config.sources[name] = source.name;
    }
  }
  config.credentials = [...new Set(config.credentials)].filter((value) => value && value !== WITHHELD);
  config.readable = !config.problems.some((problem) => problem.blocking);
  return config;
}

/** Makes a function that says why an entry of a repository's file does not count, or nothing if it does. */
function screener(context: Context, checkout: Checkout, source: Source, own: Map<string, unknown>, config: Config) {
  let tracked: boolean | undefined;
  const isTracked = () => (tracked ??= mayBeTracked(context, checkout, source.name));
  return ({ name, value }: Entry): string | undefined => {
    const { trust, default: fallback } = settingOf(name);
    if (name === "talkDirectory" && !staysInside(checkout, value as string)) {
      return "is ignored: it must be a folder inside the repository";
    }
    if (trust === "private" || trust === "credential") {
      if (source.name === join(checkout.root, ".env.local") && readConsent(context, checkout) && !isTracked()) return;
      return "is ignored: set it in the environment, your own config, or an untracked .env.local after `convtrack init`";
    }
    if (typeof trust !== "function" || trust(value) <= trust(own.get(name) ?? fallback) || !isTracked()) return;
    if (own.has(name)) return "is ignored: a tracked file cannot loosen your own config";
    Object.assign(config.requests, { [name]: value });
    if (readConsent(context, checkout)?.[name] === value) return;
    config.unaccepted.push(name);
    return `is not in effect: \`convtrack init\` would accept ${JSON.stringify(value)}`;
  };
}
