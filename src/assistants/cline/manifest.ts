import { basename, dirname, join } from "node:path";
import { readText } from "../../system/files.ts";
import { argumentsOf, type Fields } from "../fields.ts";

/** What the file beside a conversation says of its session. Empty for a conversation that was copied without it. */
export const manifestOf = (path: string, sessionKey: string): Fields =>
  argumentsOf(readText(join(dirname(path), `${basename(sessionKey)}.json`)));
