import { basename, dirname, join } from "node:path";
import { between, contentText, leadingType, timeOf } from "../content.ts";
import { fields, word } from "../fields.ts";
import { filesIn, stemOf, UUID } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { parser } from "./parser.ts";
import { toCall } from "./tools.ts";

const WRAPPERS = new Set(["session_meta", "turn_context", "response_item", "event_msg", "token_usage_record"]);
const UNWRAPPED = new Set(["message", "reasoning", "function_call", "function_call_output", "local_shell_call"]);
const SYSTEM_TEXT = /^[^[]*"role":"developer"/;
const TURN_EVENT = /"type":"(user_message|UserMessage|thread_rolled_back)"/;

/** While Codex compresses a rollout, both files are there. */
function rolloutsIn(folder: string, depth: number): string[] {
  const paths = new Set(filesIn(folder, /^rollout-.*\.jsonl(\.zst)?$/, depth));
  return [...paths].filter((path) => !(path.endsWith(".zst") && paths.has(path.slice(0, -".zst".length))));
}

export const codex: TranscriptFormat = {
  recognises: ({ type, payload, id, timestamp, instructions, record_type }) =>
    (WRAPPERS.has(type as string) && payload !== undefined) ||
    record_type === "state" ||
    (type === undefined && id !== undefined && timestamp !== undefined && instructions !== undefined),

  describe(record, header) {
    header.startedAt ??= timeOf(record.timestamp);
    if (UNWRAPPED.has(record.type as string)) {
      // The oldest rollouts name their folder only to the model.
      header.cwd ??= between(contentText(record.content), "cwd");
      return header.cwd !== undefined || record.role !== "user";
    }
    const meta = fields(record.payload ?? record);
    header.cwd = word(meta.cwd);
    if (record.type !== undefined && record.type !== "session_meta") return header.cwd !== undefined;
    header.sessionKey = word(meta.id) ?? header.sessionKey;
    header.branch ??= word(fields(meta.git).branch);
    header.automated = meta.source === "exec" || meta.source === "mcp";
    header.forkOf = word(meta.forked_from_id);
    const { subagent } = fields(meta.source);
    const parent = word(meta.parent_thread_id ?? fields(fields(subagent).thread_spawn).parent_thread_id);
    if (parent || subagent) header.subagentOf = parent ?? word(meta.session_id) ?? header.sessionKey;
    return record.type !== undefined;
  },

  parser,

  skips(head) {
    const type = leadingType(head);
    return type === "response_item" ? SYSTEM_TEXT.test(head) : !!type && !WRAPPERS.has(type) && !UNWRAPPED.has(type);
  },

  shapesTurns: (head) => TURN_EVENT.test(head) || leadingType(head) === undefined,
  rewindMark: "thread_rolled_back",
  toCall,

  locate({ env, home }) {
    const root = env.CODEX_HOME || join(home, ".codex");
    return [...rolloutsIn(join(root, "sessions"), 3), ...rolloutsIn(join(root, "archived_sessions"), 3)];
  },
  keyOf: (path) => basename(path).match(UUID)?.[0] ?? stemOf(path),

  /** A rollout's name begins with its time, and a subagent starts after its parent. */
  subagentFiles(path) {
    const root = dirname(path).replace(/[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/, "");
    const started = basename(path).slice(0, "rollout-2000-01-01T00-00-00".length);
    return rolloutsIn(root, root === dirname(path) ? 0 : 3).filter((other) => basename(other) >= started);
  },
};
