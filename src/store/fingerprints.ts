/** Keyed hashes, by which the store knows text again that it must not keep. The key is in a file of its own. */

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MARKER, type Redact } from "../redact/redact.ts";
import type { Context } from "../system/context.ts";
import { makePrivateFolder } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";
import { isSandboxed } from "../system/sandbox.ts";

/** 32 bits. */
export type Fingerprint = (text: string) => number;

export function fingerprinter(context: Context): Fingerprint {
  let key: bigint | undefined;
  return (text) => {
    key ??= readKey(context);
    return Number(Bun.hash.wyhash(text, key) & 0xffffffffn);
  };
}

function readKey(context: Context): bigint {
  const path = join(dataFolder(context), "fingerprint.key");
  // Of two processes that append at once, both read the first one's key.
  if (!existsSync(path) || Bun.file(path).size < 8) {
    // Nothing that a sandboxed process hashes is kept, and with no key the store has no hash to compare it with.
    if (isSandboxed(context)) return 0n;
    makePrivateFolder(dataFolder(context));
    writeFileSync(path, crypto.getRandomValues(new Uint8Array(8)), { flag: "a", mode: 0o600 });
  }
  return readFileSync(path).readBigUInt64LE();
}

/** Begins a marker, whether or not it has a tag. */
export const MARKER_START = MARKER.slice(0, -1);

/**
 * Redacts the text of edits. Each line's first marker gets a tag for what was masked, or else a line that changes only
 * there would look unchanged, and go to the wrong author.
 */
export const withTags =
  (redact: Redact, fingerprint: Fingerprint): Redact =>
  (text) => {
    const redacted = redact(text);
    if (redacted === text) return text;
    const originals = text.split("\n");
    const tagged = redacted.split("\n").map((line, index) => {
      const original = originals[index] ?? line;
      if (original === line) return line;
      const tail = line.length - line.lastIndexOf(MARKER) - MARKER.length;
      const masked = original.slice(line.indexOf(MARKER), original.length - tail).replace(/[\s'"]/g, "");
      return line.replace(MARKER, `${MARKER_START}:${(fingerprint(masked) & 0xffff).toString(16)}]`);
    });
    return tagged.join("\n");
  };

export const withoutTags = (text: string): string =>
  !text.includes(MARKER_START) ? text : text.replace(/\[REDACTED:[0-9a-f]{1,4}\]/g, MARKER);
