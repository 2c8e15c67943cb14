/** VS Code keeps each chat twice: as the state of its chat view, and for a while as events, which hooks point at. */

import { join } from "node:path";
import type { Context } from "../../system/context.ts";
import { readText } from "../../system/files.ts";
import { timeOf } from "../content.ts";
import { eventParser } from "../copilot/parser.ts";
import { copilot } from "../copilot/transcript.ts";
import { argumentsOf, fields, word } from "../fields.ts";
import { applicationFolder, filesIn, foldersIn, stemOf } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { chatParser } from "./parser.ts";
import { toCall } from "./tools.ts";

function workspaces(context: Context): string[] {
  const local = ["Code", "Code - Insiders"].map((name) => applicationFolder(context, name));
  const all = [...local, join(context.home, ".vscode-server", "data")];
  return all.flatMap((data) => foldersIn(join(data, "User", "workspaceStorage")));
}

/** One file for each chat. The view's state outlasts the events and has the results; its log replaced its `.json`. */
function chatsIn(workspace: string): string[] {
  const paths = [
    ...filesIn(join(workspace, "GitHub.copilot-chat", "transcripts"), /\.jsonl$/),
    ...filesIn(join(workspace, "chatSessions"), /\.jsonl?$/).sort(),
  ];
  return [...new Map(paths.map((path) => [stemOf(path), path])).values()];
}

function folderOf(workspace: string): string | undefined {
  const url = URL.parse(word(argumentsOf(readText(join(workspace, "workspace.json"))).folder) ?? "");
  return url?.protocol === "file:" && !url.host ? Bun.fileURLToPath(url) : undefined;
}

export const vscodeChat: TranscriptFormat = {
  recognises(record) {
    const { requests, sessionId, responderUsername } = fields(record.kind === 0 ? record.v : record);
    return Array.isArray(requests) && (sessionId !== undefined || responderUsername !== undefined);
  },

  describe(record, header, path) {
    const chat = fields(record.v ?? record);
    header.sessionKey = word(chat.sessionId) ?? header.sessionKey;
    header.startedAt = timeOf(chat.creationDate);
    header.cwd = folderOf(join(path, "../.."));
    return true;
  },

  parser: chatParser,
  needsWholeFile: true,
  toCall,
  locate: (context) => workspaces(context).flatMap(chatsIn),
};

export const vscodeEvents: TranscriptFormat = {
  recognises: (record) => record.type === "session.start" && fields(record.data).vscodeVersion !== undefined,

  describe(record, header, path) {
    copilot.describe(record, header, path);
    header.cwd ??= folderOf(join(path, "../../.."));
    return true;
  },

  parser: eventParser,
  toCall,
};
