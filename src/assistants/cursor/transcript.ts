import { basename, dirname, join, parse, sep } from "node:path";
import { between, blockText, contentText, timeOf } from "../content.ts";
import { type Fields, fields, list, text, word } from "../fields.ts";
import { filesIn, foldersIn } from "../folders.ts";
import type { Sink, TranscriptFormat } from "../format.ts";
import type { Header } from "../history.ts";
import { typedText } from "../typed-text.ts";
import { workdirOf } from "../workdir.ts";
import { toCall } from "./tools.ts";

const JSONL = /\.jsonl$/;
/** Cursor leaves this where the model's reasoning was. */
const HIDDEN = /(^|\n)\[REDACTED\]\s*$/;

const slugOf = (name: string): string => name.replace(/[^a-z0-9]+/gi, "-").replace(/^-|-$/g, "");

/** A project's folder is named after its path with the punctuation lost, so only the disk can say which path it was. */
function folderWithSlug(parent: string, slug: string): string | undefined {
  for (const folder of foldersIn(parent)) {
    const name = slugOf(basename(folder));
    if (name === slug) return join(folder);
    const found = name && slug.startsWith(`${name}-`) && folderWithSlug(folder, slug.slice(name.length + 1));
    if (found) return found;
  }
  return undefined;
}

function workspaceOf(path: string): string | undefined {
  const parts = path.split(sep);
  const slug = parts[parts.lastIndexOf("agent-transcripts") - 1];
  const { root } = parse(path);
  // On Windows the slug begins with the drive's letter.
  return slug && root ? folderWithSlug(root, root === sep ? slug : slug.slice(2)) : undefined;
}

function readRecord(out: Sink, { cwd }: Header, { role, message }: Fields): void {
  const { content } = fields(message);
  if (role === "user") {
    const whole = contentText(content);
    const start = whole.indexOf("<user_query>");
    const end = whole.lastIndexOf("</user_query>");
    const typed = typedText(start >= 0 && end > start ? whole.slice(start + "<user_query>".length, end) : whole);
    if (typed) out.checkpoint();
    const time = between(whole.slice(0, Math.max(0, start)), "timestamp");
    out.prompt({ at: timeOf(time?.replace(/[()]/g, "")) }, typed);
  }
  if (role !== "assistant") return;
  for (const value of typeof content === "string" ? [content] : list(content)) {
    const block = fields(value);
    if (block.type === "thinking") out.say({}, "thinking", text(block.thinking));
    else if (block.type !== "tool_use") out.say({}, "reply", blockText(value)?.replace(HIDDEN, ""));
    else {
      // No result is ever recorded, so a call is assumed to have worked.
      out.call(
        { cwd: workdirOf(fields(block.input).working_directory, cwd) },
        "",
        word(block.name) ?? "tool",
        block.input,
      );
      out.result("", { output: "", failed: false });
    }
  }
}

export const cursor: TranscriptFormat = {
  recognises: ({ type, role, message }) =>
    type === undefined && (role === "user" || role === "assistant") && fields(message).content !== undefined,

  describe(_, header, path) {
    header.cwd = workspaceOf(path);
    if (basename(dirname(path)) === "subagents") header.subagentOf = basename(join(path, "../.."));
    return true;
  },

  parser: (out, header) => ({ readRecord: (record) => readRecord(out, header, record) }),
  toCall,

  locate: ({ home }) =>
    foldersIn(join(home, ".cursor", "projects")).flatMap((project) =>
      filesIn(join(project, "agent-transcripts"), JSONL, 2),
    ),

  subagentFiles: (path) => filesIn(join(dirname(path), "subagents"), JSONL),
};
