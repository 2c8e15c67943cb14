import { basename, dirname, join } from "node:path";
import { leadingType, timeOf } from "../content.ts";
import { fields, text, word } from "../fields.ts";
import { filesIn, foldersIn, stemOf, UUID } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { type Header, UNKNOWN_SESSION } from "../history.ts";
import { parser } from "./parser.ts";
import { toCall } from "./tools.ts";

const CONVERSATION = new Set(["user", "assistant", "system", "attachment", "queue-operation", "progress"]);
/** Progress begins with its kind, unless it holds a message of a subagent's. */
const MERE_PROGRESS = /"type":"progress","data":\{"type":"(?!agent_|skill_)/;
/** A file can hold nothing but these, and is then a transcript with no items. */
const BOOKKEEPING = /^(file-history-snapshot|queue-operation|last-prompt|permission-mode|(custom|ai)-title)$/;
const NEVER_A_PROMPT = /"role":"assistant"|"tool_use_id":|"type":"tool_result"/;
const JSONL = /\.jsonl$/;

const subagentsOf = (sessionFolder: string): string[] =>
  filesIn(join(sessionFolder, "subagents"), /^agent-.*\.jsonl$/, 2);

const subagentFiles = (path: string, { sessionKey }: Header): string[] => [
  ...subagentsOf(join(dirname(path), sessionKey)),
  ...filesIn(dirname(path), /^agent-.*\.jsonl$/),
];

export const claude: TranscriptFormat = {
  recognises: ({ type, message, leafUuid, parentUuid, sessionId }) =>
    typeof type === "string" &&
    ((message !== undefined && (type === "user" || type === "assistant")) ||
      (parentUuid !== undefined && sessionId !== undefined) ||
      leafUuid !== undefined ||
      BOOKKEEPING.test(type)),

  describe(record, header, path) {
    const name = stemOf(path);
    const sessionId = word(record.sessionId);
    // A resumed session's file can begin with records of the session before it, so a name that is an id counts first.
    if (sessionId && name.match(UUID)?.[0] !== name) header.sessionKey = sessionId;
    else if (sessionId && sessionId !== name && !record.isSidechain) header.forkOf ??= sessionId;
    // A session that was sent to the background is a copy, and does not say of what.
    if (record.forkedFrom || record.sessionKind === "bg")
      header.forkOf ??= word(fields(record.forkedFrom).sessionId) ?? UNKNOWN_SESSION;
    header.cwd ??= word(record.cwd);
    header.startedAt ??= timeOf(record.timestamp);
    if (record.type !== "user" && record.type !== "assistant") return false;
    header.branch = record.gitBranch === "HEAD" ? undefined : word(record.gitBranch);
    header.automated = record.promptSource === "sdk" || (text(record.entrypoint)?.startsWith("sdk") ?? false);
    if (record.isSidechain === true && word(record.agentId)) {
      header.subagentOf = sessionId;
      header.sessionKey = `agent-${record.agentId}`;
    }
    return true;
  },

  parser(out, header, path) {
    let names: Set<string> | undefined;
    const hasOwnFile = (subagent: string) => {
      names ??= new Set(subagentFiles(path, header).map((file) => basename(file)));
      return names.has(`agent-${subagent}.jsonl`);
    };
    return parser(out, header, hasOwnFile);
  },
  skips: (head) => !CONVERSATION.has(leadingType(head) ?? "user") || MERE_PROGRESS.test(head),
  shapesTurns: (head) => !NEVER_A_PROMPT.test(head) && (leadingType(head) ?? "user") === "user",
  toCall,

  locate: ({ env, home }, mainOnly) =>
    foldersIn(join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects")).flatMap((project) => [
      ...filesIn(project, JSONL),
      ...(mainOnly ? [] : foldersIn(project).flatMap(subagentsOf)),
    ]),

  subagentFiles,
};
