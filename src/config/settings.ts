import { amount, flag, integer, type Kind, listOf, mapOf, oneOf, pattern, text } from "./kinds.ts";

export interface Setting<T> {
  kind: Kind<T>;
  default: T;
  about: string;
  /**
   * What a repository's files may do with it; without this they may set it freely.
   * - `private`: nothing, because it runs a command or names a URL. `credential` is the same, and is never shown.
   * - `additive`: every source adds to the list.
   * - a function: make it stricter. The function scores a value, and higher shows or sends more.
   */
  trust?: "private" | "credential" | "additive" | ((value: T) => number);
  /** It changes only how things look, so a model may set it. */
  presentation?: boolean;
  /** Variables that set it, besides `TRACKER_<NAME>`. */
  variables?: string[];
}

function setting<T>(kind: Kind<T>, value: NoInfer<T>, about: string, more: Partial<Setting<T>> = {}): Setting<T> {
  return { kind, default: value, about, ...more };
}

const strictWhenOff = { trust: (value: boolean) => Number(value) };
const strictWhenOn = { trust: (value: boolean) => -Number(value) };
const presentation = { presentation: true };
const url = text("an http or https URL", /^(https?:\/\/\S+)?$/i);
const refName = text(
  "usable in a branch name",
  /^(?![-/.])(?!.*(\.\.|\/\/|\/\.|@\{|\.lock(\/|$)))[^\x00-\x20~^:?*[\\\x7f]+$/,
);
const identity = text("one line without < or >", /^[^\x00-\x1f<>]+$/);

const platformHooks = {
  "claude-code": { sessionStart: "SessionStart", toolUse: "PostToolUse", sessionEnd: "SessionEnd" },
  cursor: { sessionStart: "onSessionStart", toolUse: "onFileChange", sessionEnd: "onSessionEnd" },
  vscode: { sessionStart: "onDidStartSession", toolUse: "onDidExecuteCommand", sessionEnd: "onDidEndSession" },
};

// biome-ignore format: one setting a line reads as a table
export const SETTINGS = {
  enabled: setting(flag, true, "Record sessions and write commit blocks", strictWhenOff),
  trackAllTools: setting(flag, true, "Record every tool call, not only edits", strictWhenOff),
  idleMinutes: setting(amount, 30, "End a session after this long without an event; 0 for never"),
  redactPatterns: setting(listOf(pattern), [], "Your own patterns to redact", { trust: "additive" }),
  platformHooks: setting(mapOf(mapOf(text())), platformHooks, "Other tools' names for `start`, `action` and `end`"),

  commitBlock: setting(flag, true, "Put prompts in commit messages", strictWhenOff),
  commitScope: setting(oneOf("touched", "all"), "touched", "Carry the prompts of sessions that touched the commit, or all pending ones", { trust: (scope) => Number(scope === "all") }),
  verboseThreshold: setting(integer(1), 5, "Above this many prompts, the block takes its long form", presentation),
  batchWindowMinutes: setting(amount, 10, "Repeat a session's prompts on its commits within this time", presentation),
  maxPromptLines: setting(integer(1), 40, "The most prompts that a long-form block lists", presentation),
  syncOnPush: setting(flag, false, "Run `convtrack sync` on every `git push`", strictWhenOff),

  preferLowLevel: setting(flag, true, "Give a doubtful change the lower impact"),
  impactRules: setting(mapOf(oneOf("high", "mid", "low")), {}, "The impact of paths, by glob"),

  talkDirectory: setting(text("a folder", /^[^\x00-\x1f]+$/), ".talk", "Where summaries go", { variables: ["TRACKER_TALK_DIR"] }),
  shareSummaries: setting(flag, false, "Let git see summaries as ordinary files", strictWhenOff),
  autoCreateBranch: setting(flag, true, "Give a session that ends with uncommitted changes a branch"),
  autoCommit: setting(flag, true, "Commit the session's changes to that branch"),
  switchToBranch: setting(flag, false, "Move the checkout onto that branch", strictWhenOff),
  branchPrefix: setting(refName, "claude-conv-", "Begins that branch's name"),
  authorName: setting(identity, "Claude", "The author of its commits; unless set, the session's own assistant"),
  authorEmail: setting(identity, "noreply@anthropic.com", "That author's address"),

  autoPush: setting(flag, false, "Push the conversation branch", strictWhenOff),
  autoCreateMR: setting(flag, false, "Push it and open a pull request", strictWhenOff),
  defaultTargetBranch: setting(refName, "main", "The base of pull requests"),
  mergeRequestProvider: setting(oneOf("auto", "github", "gitlab", "azure", "gitea", "forgejo", "custom", "none"), "auto", "The forge; `auto` goes by the remote", { variables: ["TRACKER_MR_PROVIDER"] }),
  mergeRequestCommand: setting(text(), "", "The command that the `custom` forge runs", { trust: "private", variables: ["TRACKER_MR_COMMAND"] }),
  forgeUrl: setting(url, "", "The address of a self-hosted forge", { trust: "private" }),
  forgeToken: setting(text(), "", "The token for that forge", { trust: "credential" }),
  gitProvider: setting(oneOf("auto", "builtin", "git"), "auto", "Which git implementation does the work"),
  gitCommand: setting(text("a program", /^[^\x00-\x1f]+$/), "git", "The git program to run", { trust: "private" }),

  "ingest.enabled": setting(flag, true, "Send finished sessions, once a destination is set", strictWhenOff),
  "ingest.supabaseUrl": setting(url, "", "The Supabase project that hosts Open Brain", { trust: "private", variables: ["SUPABASE_URL"] }),
  "ingest.accessKey": setting(text(), "", "Its access key, which must come from the same source", { trust: "credential", variables: ["MCP_ACCESS_KEY"] }),
  "ingest.endpoint": setting(text(), "open-brain-rest", "`open-brain-rest`, `smart-ingest`, or the URL to send to", { trust: "private" }),
  "ingest.url": setting(url, "", "The URL to send to, instead of a Supabase project", { trust: "private" }),
  "ingest.key": setting(text(), "", "The key for that URL", { trust: "credential" }),
  "ingest.minUserTurns": setting(integer(0), 3, "Skip a session with fewer prompts", { trust: (turns) => -turns, variables: ["MIN_USER_TURNS"] }),
  "ingest.skipAutomated": setting(flag, true, "Skip subagent and scripted sessions", strictWhenOn),
  "ingest.skipRestricted": setting(flag, true, "Skip a session that holds restricted content", strictWhenOn),
  "ingest.skipReasons": setting(listOf(text()), ["clear", "resume"], "Skip a session that ended for one of these reasons", { trust: "private" }),
  "ingest.fetchTimeoutMs": setting(integer(1), 10_000, "How long to wait for one request; unless set, 150 s for smart-ingest", { variables: ["FETCH_TIMEOUT_MS"] }),
  "ingest.hardTimeoutMs": setting(integer(1), 25_000, "How long one run may spend sending; unless set, 300 s for smart-ingest", { variables: ["HARD_TIMEOUT_MS"] }),
  "ingest.retryMaxAttempts": setting(integer(1), 5, "Attempts before a part is set aside", { variables: ["RETRY_MAX_ATTEMPTS"] }),
  "ingest.retryBatchSize": setting(integer(1), 3, "Retries in one run", { variables: ["RETRY_BATCH_SIZE"] }),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]["default"] };

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export const settingOf = (name: SettingName) => SETTINGS[name] as Setting<unknown>;

/** `ingest.minUserTurns` is `TRACKER_INGEST_MIN_USER_TURNS`. */
export const variableOf = (name: SettingName): string =>
  `TRACKER_${name.replace(/(?<=[a-z])(?=[A-Z])|\./g, "_").toUpperCase()}`;

const spelling = (name: string): string => name.replace(/[-_.]/g, "").toLowerCase();

/** Another program's `TRACKER_*` variables may hold anything, and are not ours to keep. */
export const knownVariables = (variables: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(variables).filter(([name]) => name === "OB_PROJECT_ROOT" || findSetting(name)));

let bySpelling: Map<string, SettingName> | undefined;

/** The setting that a key or a variable means, however its words are joined. */
export function findSetting(key: string): SettingName | undefined {
  bySpelling ??= new Map(
    SETTING_NAMES.flatMap((name) =>
      [name, `tracker${name}`, ...(settingOf(name).variables ?? [])].map((alias) => [spelling(alias), name] as const),
    ),
  );
  return bySpelling.get(spelling(key));
}
