import type { Transcript } from "../assistants/history.ts";
import { continuesWork, type Request, requestOf } from "../assistants/requests.ts";
import type { Edit } from "../model/call.ts";
import type { ItemOf } from "../model/item.ts";
import type { Redact } from "../redact/redact.ts";
import { printable } from "../text/inert.ts";
import { mayHoldBase64, withoutBase64 } from "./base64.ts";
import { cleanValue, commandIn } from "./render-json.ts";
import type { Entry } from "./select.ts";

/**
 * Makes a text fit to show. Cut only what this returns, since part of a secret is not recognised. Once it has more than
 * the `shown` characters, it may leave out the other lines.
 */
type Clean = (text: string, shown?: number) => string;

const RESULT_CHARACTERS = 1000;
const INPUT_CHARACTERS = 500;
const FRAGMENT_CHARACTERS = 50;

/** The start of anything that looks like one of our tags. Other markup stays as it is. */
const TAG_LIKE = /<(?=[\s/]*[\w-]+_\d+(?![\w-]))/g;
const TEXT_TAGS = { reply: "assistant", thinking: "thinking" };
const RESERVED_TAGS = new Set(["user", "assistant", "thinking", "command", "brief"]);

/** Returns a function that renders each entry as a numbered element, with a blank line before all but the first. */
export function xmlRenderer({ toCall }: Transcript, redact: Redact): (entry: Entry) => string {
  const clean = cleaner(redact);
  const toolTags = new Map<string, string>();
  const toolTag = (tool: string) => tagOf(redact(tool));
  let number = 0;

  function element(entry: Entry): [tag: string, content: string] {
    if (entry.type === "prompt")
      return [entry.subagent ? "brief" : commandIn(entry.text) ? "command" : "user", clean(entry.text)];
    if (entry.type !== "call") return [TEXT_TAGS[entry.type], clean(entry.text)];
    const request = requestOf(toCall, entry.call, entry.input);
    if (request.type === "thought") return ["thinking", clean(request.text)];
    const tag = request.type === "question" ? "question" : toolTags.getOrInsertComputed(entry.call.tool, toolTag);
    const lines = [requestText(request, entry, clean), resultText(request, entry, clean)];
    return [tag, lines.filter(Boolean).join("\n") || "[executed]"];
  }

  return (entry) => {
    const [name, content] = element(entry);
    const tag = `${name}_${++number}`;
    const subagent = entry.subagent ? `[subagent ${clean(entry.subagent)}]\n` : "";
    const text = `${entry.rewound ? "[rewound]\n" : ""}${subagent}${content}`;
    const body = text.includes("<") ? text.replace(TAG_LIKE, "&lt;") : text;
    return `${number > 1 ? "\n" : ""}<${tag}>\n${body}\n</${tag}>\n`;
  };
}

function cleaner(redact: Redact): Clean {
  return (original, shown) => {
    const text = printable(original);
    const end = shown ? text.indexOf("\n", shown + 1) + 1 : 0;
    if (shown && end && redact.mayCut?.(text) && !mayHoldBase64(text)) {
      const start = withoutBase64(redact(text.slice(0, end)));
      if (start.trimEnd().length > shown) return start;
    }
    return withoutBase64(redact(text));
  };
}

/** An MCP tool goes by its last part. No tool may pass for a speaker. */
function tagOf(tool: string): string {
  const name = (tool.split("__").at(-1) ?? "")
    .slice(0, 64)
    .toLowerCase()
    .replace(/[^a-z0-9_-]/g, "_");
  return /^[a-z]/.test(name) && !RESERVED_TAGS.has(name) ? name : `tool_${name}`;
}

function requestText(request: Request, { input }: ItemOf<"call">, clean: Clean): string {
  switch (request.type) {
    case "work":
      return clean(request.text);
    case "read":
      return clean(request.path);
    case "search":
      return `'${clean(request.pattern)}' in ${clean(request.path)}`;
    case "question":
      return request.questions.map((question) => `Q: ${clean(question)}`).join("\n");
    case "edit":
      return request.edits.map((edit, index) => editText(edit, request.edits[index - 1], clean)).join("\n");
    default: {
      const value = cleanValue(input, clean);
      const json = typeof value === "string" ? value : JSON.stringify(value ?? {});
      return json === "{}" ? "" : cut(json, INPUT_CHARACTERS);
    }
  }
}

function editText({ type, path, from, before, after }: Edit, previous: Edit | undefined, clean: Clean): string {
  const name = clean(path);
  if (type === "move") return `${clean(from ?? "")} (moved to ${name})`;
  if (type === "delete") return `${name} (deleted)`;
  if (after === undefined) return name;
  if (type === "write") return `${name} (${after.length} chars)`;
  const [old, now] = differing(clean(before ?? ""), clean(after));
  return `${previous?.path === path ? "" : `${name}\n`}${quoted(old)} → ${quoted(now)}`;
}

/** Drops the lines that both begin with, if the change would otherwise lie past the cut. */
function differing(before: string, after: string): [string, string] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = same < FRAGMENT_CHARACTERS ? 0 : before.lastIndexOf("\n", same - 1) + 1;
  return [before.slice(start), after.slice(start)];
}

const quoted = (fragment: string): string =>
  `'${cut(fragment, FRAGMENT_CHARACTERS).replaceAll("\n", "\\n").replaceAll("\t", "\\t")}'`;

function resultText(request: Request, { call, output }: ItemOf<"call">, clean: Clean): string {
  if (output === undefined) return "[no result]";
  if (request.type === "edit" && !call.failed) return request.edits[0]?.type === "write" ? "→ written" : "";
  const whole = request.type === "work" || request.type === "question" || continuesWork(call.tool);
  let text = clean(output, whole ? undefined : RESULT_CHARACTERS).trimEnd();
  if (!whole && text.length > RESULT_CHARACTERS)
    text = `${cut(text, RESULT_CHARACTERS)}\n[...truncated, ${(output.length / 1000).toFixed(1)}KB total]`;
  return call.failed ? `→ [failed] ${text}`.trimEnd() : text && `→ ${text}`;
}

function cut(text: string, max: number): string {
  if (text.length <= max) return text;
  const splitsPair = (text.codePointAt(max - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsPair ? max - 1 : max)}...`;
}
