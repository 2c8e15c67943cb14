import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "./context.ts";
import { codeOf } from "./failure.ts";
import { makePrivateFolder } from "./files.ts";
import { dataFolder } from "./folders.ts";

/**
 * Whether this process is forbidden to write to the data folder, as it is in an assistant's sandbox. Some sandboxes
 * deny only when a file is opened, and closing the store or a lock would release this process's locks on it.
 */
export function isSandboxed(context: Context): boolean {
  try {
    closeSync(openSync(join(makePrivateFolder(dataFolder(context)), "probe"), "a", 0o600));
    return false;
  } catch (error) {
    return /^E(ROFS|PERM|ACCES)$/.test(codeOf(error) ?? "");
  }
}

/** For a file that loses its name as soon as it is open. */
export const spoolFolder = (context: Context): string =>
  isSandboxed(context) ? context.env.TMPDIR || "/tmp" : dataFolder(context);
