import type { Settings } from "./settings.ts";

export interface Destination {
  url: string;
  key: string;
  /** Stands for the URL in the store, since a URL may hold a credential. A new key does not change it. */
  fingerprint: string;
}

/** Open Brain's functions, and their paths under a Supabase project. */
export const ENDPOINTS = new Map([
  ["open-brain-rest", "open-brain-rest/ingest"],
  ["smart-ingest", "smart-ingest"],
  ["rest-api", "rest-api/ingest"],
]);

/** Where the settings say that sessions go. Undefined while ingest is off. */
export function destinationOf(settings: Settings): Destination | undefined {
  const direct = settings["ingest.url"];
  const key = settings[direct ? "ingest.key" : "ingest.accessKey"];
  if (!key || !settings["ingest.enabled"]) return undefined;
  const path = ENDPOINTS.get(settings["ingest.endpoint"]);
  // Supabase's dashboard shows a project's address with the path of one of its APIs.
  const project = settings["ingest.supabaseUrl"].replace(/\/(rest|functions)\/v1\b.*|\/+$/, "");
  const url = direct || (path ? `${project}/functions/v1/${path}` : settings["ingest.endpoint"]);
  return { url, key, fingerprint: Bun.SHA256.hash(url, "hex").slice(0, 16) };
}
