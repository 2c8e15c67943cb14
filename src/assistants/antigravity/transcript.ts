import { basename, join } from "node:path";
import { timeOf } from "../content.ts";
import { type Fields, fields, list, word } from "../fields.ts";
import { foldersIn, stemOf } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import type { Header } from "../history.ts";
import { childrenOf, folderOf, parentOf, summaryOf, transcriptIn, workspaceOf } from "./conversations.ts";
import { stepParser } from "./parser.ts";
import { ARTIFACT, decodedArguments, toCall } from "./tools.ts";

/** The CLI's, and the editor's under its two names. */
const PROGRAMS = ["antigravity-cli", "antigravity", "antigravity-ide"];

function describeStart(header: Header, path: string, startedAt: number): void {
  const folder = folderOf(path);
  header.startedAt = startedAt;
  // All transcripts have the same name.
  header.sessionKey = folder ? basename(folder) : `${stemOf(path)}-${startedAt}`;
  if (!folder) return;
  const summary = summaryOf(folder);
  header.cwd = workspaceOf(folder, summary);
  header.subagentOf = summary ? word(summary.parent_conversation_id) : parentOf(folder, path, startedAt);
}

/** Where a step runs a command or edits a file. */
function folderWorkedIn(step: Fields): string | undefined {
  return list(step.tool_calls)
    .map((call) => decodedArguments(fields(call).args))
    .map(({ Cwd, TargetFile }) => word(Cwd) ?? word(TargetFile)?.replace(/[\\/][^\\/]*$/, ""))
    .find((folder) => folder && /^([\\/]|[a-z]:)/i.test(folder) && !ARTIFACT.test(folder));
}

export const antigravity: TranscriptFormat = {
  recognises: ({ step_index, type, created_at }) =>
    typeof step_index === "number" && typeof type === "string" && timeOf(created_at) !== undefined,

  describe(step, header, path) {
    if (header.startedAt === undefined) describeStart(header, path, timeOf(step.created_at) ?? 0);
    header.cwd ??= folderWorkedIn(step);
    return header.cwd !== undefined;
  },

  parser(out, header, path) {
    const folder = folderOf(path);
    out.session.title = word(folder && summaryOf(folder)?.title);
    return stepParser(out, header);
  },
  // The model is named once, and a plan is built up by edits.
  needsWholeFile: true,
  toCall,

  locate: ({ home }) =>
    PROGRAMS.flatMap((name) => foldersIn(join(home, ".gemini", name, "brain"))).flatMap(
      (folder) => transcriptIn(folder) ?? [],
    ),
  keyOf: (path) => basename(folderOf(path) ?? path),

  subagentFiles(path) {
    const folder = folderOf(path);
    return folder ? childrenOf(path).flatMap((id) => transcriptIn(join(folder, "..", id)) ?? []) : [];
  },
};
