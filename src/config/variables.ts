/** What hooks need to know about settings in the environment. It loads nothing, so that they stay fast. */
import type { Env } from "../system/context.ts";

/** Each credential's variable, and the one that names where it is sent. */
const CREDENTIAL_VARIABLES: Record<string, string> = {
  MCP_ACCESS_KEY: "SUPABASE_URL",
  TRACKER_INGEST_ACCESS_KEY: "TRACKER_INGEST_SUPABASE_URL",
  TRACKER_INGEST_KEY: "TRACKER_INGEST_URL",
  TRACKER_FORGE_TOKEN: "TRACKER_FORGE_URL",
};

/** The forges' own variables, which convtrack also takes tokens from. */
const FORGE_TOKEN = /^((GH|GITHUB)(_ENTERPRISE)?|GITLAB|GITEA|FORGEJO)_TOKEN$|^AZURE_DEVOPS_EXT_PAT$/;

export const isSettingVariable = (name: string): boolean =>
  /^(TRACKER_|(SUPABASE_URL|MCP_ACCESS_KEY|MIN_USER_TURNS|(FETCH|HARD)_TIMEOUT_MS|RETRY_(MAX_ATTEMPTS|BATCH_SIZE)|OB_PROJECT_ROOT)$)/.test(
    name,
  );

/** Stands in for a credential that an event's environment had, since the credential itself is never stored. */
export const WITHHELD = "(withheld)";

/** A URL with a password or a query may hold a credential too, so only a fingerprint of it travels. */
const fingerprinted = (value: string): string =>
  /^https?:\/\/([^/]*@|.*\?)/i.test(value) ? `${WITHHELD}${Bun.SHA256.hash(value, "hex")}` : value;

/** Splits an environment into the settings that travel with an event, and the credentials that must not. */
export function settingsInEnv(env: Env): { variables: Record<string, string>; credentials: string[] } {
  const variables: Record<string, string> = {};
  const credentials: string[] = [];
  for (const name of Object.keys(env)) {
    const isSetting = isSettingVariable(name);
    const value = isSetting || FORGE_TOKEN.test(name) ? env[name] : undefined;
    if (!value) continue;
    const isCredential = !isSetting || /KEY|TOKEN|SECRET|PASSWORD/.test(name);
    if (isCredential) credentials.push(value);
    if (isSetting) variables[name] = isCredential ? WITHHELD : fingerprinted(value);
  }
  return { variables, credentials };
}

/**
 * This process's environment, with its settings replaced by those that an event came with. A credential is filled in
 * only from a process that would send it to the same place; otherwise it stays `WITHHELD`.
 */
export function withEventVariables(env: Env, variables: Record<string, string>): Env {
  const merged: Env = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isSettingVariable(name))),
    ...variables,
  };
  for (const [name, value] of Object.entries(variables))
    if (value === fingerprinted(env[name] ?? "")) merged[name] = env[name];
  for (const [credential, destination] of Object.entries(CREDENTIAL_VARIABLES)) {
    if (variables[credential] && env[credential] && (env[destination] || undefined) === merged[destination]) {
      merged[credential] = env[credential];
    }
  }
  return merged;
}
