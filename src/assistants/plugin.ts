/** What the plugins that convtrack writes for assistants have in common. */

import type { AssistantName } from "../model/assistant.ts";

/** A file without these words is somebody else's, whatever its name. */
export const PLUGIN_MARK = "Written by `convtrack init`";

export interface Installation {
  /** The command that runs convtrack. */
  self: string[];
  /** The only folder to record in, for a plugin among the user's that serves one work tree. */
  within?: string;
}

/**
 * The start of an ES module for Node or Bun. It defines `send(event, payload)`, which returns at once and never throws.
 * `payload.cwd` must be the session's folder.
 *
 * Nothing waits in the host's memory, so it may exit or be killed straight after. The hook's stdin is a file that is
 * already whole and deleted, since a pipe holds only 64 KB. Hooks race each other, so each is told its event's time.
 */
export const pluginPreamble = (from: AssistantName, { self, within }: Installation): string =>
  `// ${PLUGIN_MARK}, which replaces it. \`convtrack uninstall\` removes it.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, openSync, realpathSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";

const [PROGRAM, ...ARGUMENTS] = ${JSON.stringify(self)};
const WITHIN = ${JSON.stringify(within ?? null)};
let lastAt = 0;

function send(event, payload) {
  try {
    if (WITHIN && !(realpathSync.native(payload.cwd) + sep).startsWith(WITHIN + sep)) return;
    const now = Date.now();
    lastAt = now > lastAt || now < lastAt - 1000 ? now : lastAt + 1;
    const path = join(tmpdir(), "convtrack-" + randomUUID());
    const file = openSync(path, "wx+", 0o600);
    try {
      unlinkSync(path);
      writeSync(file, JSON.stringify(payload), 0);
      const words = [...ARGUMENTS, "hook", event, "--from", "${from}", "--at=" + lastAt];
      spawn(PROGRAM, words, { stdio: [file, "ignore", "ignore"], detached: true, windowsHide: true })
        .on("error", () => {})
        .unref();
    } finally {
      closeSync(file);
    }
  } catch {}
}
`;
