import type { Redact } from "../redact/redact.ts";
import { withoutBase64 } from "./base64.ts";
import type { Entry } from "./select.ts";

const MAX_DEPTH = 64;
/** A value longer than this is known for a secret by what it holds, not by its key. */
const LONGEST_NAMED_SECRET = 500;
/** `JSON.stringify` leaves these as they are, and terminals or line readers act on them. */
const UNSAFE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Returns a function that renders each entry as a line of JSON. Nothing is cut. */
export function jsonRenderer(redact: Redact): (entry: Entry) => string {
  // Colour codes go first, since one can lie in the middle of a secret.
  const clean = (text: string) => withoutBase64(redact(Bun.stripANSI(text))).toWellFormed();
  return (entry) => {
    const call = entry.type === "call" ? entry : undefined;
    const text = entry.type === "call" ? undefined : clean(entry.text);
    const typed = entry.type === "prompt" && !entry.subagent;
    const line = JSON.stringify({
      role: typed ? "user" : "assistant",
      text,
      thinking: entry.type === "thinking" || undefined,
      command_marker: typed ? commandIn(text ?? "") : undefined,
      reaction: entry.reaction?.kind,
      tool_name: call && clean(call.call.tool),
      tool_input: call && cleanValue(call.input ?? {}, clean),
      tool_output: call?.output && clean(call.output),
      failed: call?.call.failed || undefined,
      subagent: entry.subagent && clean(entry.subagent),
      rewound: entry.rewound,
      timestamp: entry.at === undefined ? undefined : (new Date(entry.at).toJSON() ?? undefined),
      _id: Bun.hash(entry.id).toString(16).padStart(12, "0").slice(-12),
    });
    return `${line.replace(UNSAFE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
  };
}

/** The slash command that a prompt is, if it is one. */
export function commandIn(prompt: string): { name: string; args: string } | undefined {
  const name = prompt[0] === "/" ? prompt.match(/^\/([a-z][\w:.-]*)(?=\s|$)/i)?.[1] : undefined;
  return name ? { name, args: prompt.slice(name.length + 1).trim() } : undefined;
}

/** Cleans every text in a tool's input. A value is also judged beside its key, as in `"password": "…"`. */
export function cleanValue(value: unknown, clean: (text: string) => string, depth = 0): unknown {
  if (typeof value === "string") return clean(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === MAX_DEPTH) return "[nested too deeply]";
  if (Array.isArray(value)) return value.map((each) => cleanValue(each, clean, depth + 1));
  const entries = Object.entries(value).map(([key, each]) => {
    const cleaned = cleanValue(each, clean, depth + 1);
    if (typeof cleaned !== "string" || cleaned.length > LONGEST_NAMED_SECRET) return [clean(key), cleaned];
    const opening = `"${key}": "`;
    const pair = clean(`${opening}${cleaned}"`);
    return pair.startsWith(opening) ? [key, pair.slice(opening.length).replace(/"$/, "")] : [clean(key), cleaned];
  });
  return Object.fromEntries(entries);
}
