import { basename, dirname, join } from "node:path";
import { readText } from "../../system/files.ts";
import { timeOf } from "../content.ts";
import { argumentsOf, fields, word } from "../fields.ts";
import { filesIn, foldersIn, stemOf } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { parser } from "./parser.ts";
import { sandboxedChats } from "./sandbox.ts";
import { toCall } from "./tools.ts";

const CHAT = /\.jsonl?$/;

/** A chat does not say where it was held, but the project's folder above it does. */
function projectRoot(project: string): string | undefined {
  const marked = readText(join(project, ".project_root"))?.trim();
  if (marked || !/^[0-9a-f]{64}$/.test(basename(project))) return marked;
  const { projects } = argumentsOf(readText(join(project, "..", "..", "projects.json")));
  return Object.keys(fields(projects)).find((root) => Bun.SHA256.hash(root, "hex") === basename(project));
}

export const gemini: TranscriptFormat = {
  recognises: ({ sessionId, projectHash, messages, type, $set }) =>
    (sessionId !== undefined && (projectHash !== undefined || Array.isArray(messages))) ||
    type === "gemini" ||
    $set !== undefined,

  describe(record, header, path) {
    header.sessionKey = word(record.sessionId) ?? header.sessionKey;
    header.startedAt = timeOf(record.startTime);
    const nested = record.kind === "subagent" && basename(dirname(path)) !== "chats";
    if (record.kind === "subagent") header.subagentOf = nested ? basename(dirname(path)) : header.sessionKey;
    header.cwd = projectRoot(join(path, nested ? "../../.." : "../.."));
    return true;
  },

  parser,
  shapesTurns: (head) => !head.startsWith('{"$set":{"lastUpdated"'),
  rewindMark: "$rewindTo",
  toCall,

  locate(context) {
    const usual = join(context.env.GEMINI_CLI_HOME || context.home, ".gemini", "tmp");
    const projects = [usual, sandboxedChats(context)].flatMap((folder) => foldersIn(folder));
    const paths = new Set(projects.flatMap((project) => filesIn(join(project, "chats"), CHAT, 1)));
    // Resuming a chat of the old format leaves it beside its successor.
    return [...paths].filter((path) => !paths.has(`${path}l`));
  },
  keyOf: (path) => stemOf(path).replace(/^session-[\d-]+T\d\d-\d\d-/, ""),
  subagentFiles: (path, { sessionKey }) => filesIn(join(dirname(path), sessionKey), CHAT),
};
