import { mediaNote } from "../assistants/content.ts";

/** Shorter runs are hashes and ids, which a reader may want. */
const SHORTEST = 1000;
const PROBE = /[A-Za-z0-9+/\r\n]{200}/y;
const LINE = /[A-Za-z0-9+/]{60,}={0,2}/g;
const KINDS: [string, string][] = [
  ["iVBORw0KGgo", "image/png"],
  ["/9j/", "image/jpeg"],
  ["R0lGOD", "image/gif"],
  ["JVBERi", "application/pdf"],
];

/** Replaces each long run of base64, on one line or wrapped, with a note. */
export function withoutBase64(text: string): string {
  if (!mayHoldBase64(text)) return text;
  let result = "";
  let position = 0;
  for (const [start, end] of runsIn(text)) {
    const run = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 7), start);
    // The body of a certificate or a key stays, and so does a row of one letter or a long number in hex.
    if (run.length < SHORTEST || before.includes("-----")) continue;
    if (before !== "base64," && !(/[a-z]/.test(run) && /[A-Z]/.test(run) && /[\d+/]/.test(run))) continue;
    const kind = KINDS.find(([magic]) => run.startsWith(magic))?.[1] ?? "base64";
    result += text.slice(position, start) + mediaNote(kind, run.length);
    position = end;
  }
  return result + text.slice(position);
}

/** Any run that is long enough covers one of the probes. */
export function mayHoldBase64(text: string): boolean {
  if (text.length < SHORTEST) return false;
  for (let at = 0; at < text.length; at += SHORTEST - 250) {
    PROBE.lastIndex = at;
    if (PROBE.test(text)) return true;
  }
  return false;
}

function runsIn(text: string): [number, number][] {
  const runs: [number, number][] = [];
  for (const { 0: line, index } of text.matchAll(LINE)) {
    const last = runs.at(-1);
    if (last && index - last[1] <= 2 && /^\r?\n$/.test(text.slice(last[1], index))) last[1] = index + line.length;
    else runs.push([index, index + line.length]);
  }
  return runs;
}
