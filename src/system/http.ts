/** What the forges' and ingest's clients have in common. */
import { version } from "../../package.json";

export const JSON_HEADERS = { "content-type": "application/json", "user-agent": `convtrack/${version}` };

/** Whether a credential sent to a URL is safe from the network: it is https, or on this machine. */
export const isPrivateRoute = ({ protocol, hostname }: URL): boolean =>
  protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** The milliseconds that a `Retry-After` header asks for, in seconds or as a date. Undefined if it holds neither. */
export function retryAfter(header: string | null | undefined, now: number): number | undefined {
  const text = header?.trim() ?? "";
  const wait = /^\d+(\.\d+)?$/.test(text) ? Math.ceil(Number(text) * 1000) : Date.parse(text) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
