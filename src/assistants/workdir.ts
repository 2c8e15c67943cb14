import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { word } from "./fields.ts";

/** Where a command ran, from the folder that its call names: a path of any system, a relative one, or a `file:` URL. */
export function workdirOf(named: unknown, sessionFolder: string | undefined): string | undefined {
  const path = word(named);
  if (!path) return sessionFolder;
  if (path.startsWith("file:")) return pathOfUrl(path) ?? sessionFolder;
  return /^([\\/]|[a-z]:[\\/])/i.test(path) ? path : sessionFolder && posix.join(sessionFolder, path);
}

/** Undefined for anything but a local file. */
export function pathOfUrl(value: unknown): string | undefined {
  const url = URL.parse(word(value) ?? "");
  if (url?.protocol !== "file:" || url.host) return undefined;
  // Unlike `fileURLToPath`, this reads another system's URL, and leaves a malformed escape as it is.
  return unescapeUrl(url.pathname).replace(/^\/(?=[a-z]:)/i, "");
}
