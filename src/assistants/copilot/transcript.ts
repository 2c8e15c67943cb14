import { basename, dirname, join } from "node:path";
import { leadingType, timeOf } from "../content.ts";
import { fields, word } from "../fields.ts";
import { filesIn, foldersIn, stemOf } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { eventParser } from "./parser.ts";
import { toCall } from "./tools.ts";

const keyOf = (path: string): string => (basename(path) === "events.jsonl" ? basename(dirname(path)) : stemOf(path));

export const copilot: TranscriptFormat = {
  recognises: ({ type, data }) =>
    typeof type === "string" && /^(session|user|assistant|tool)\.\w+$/.test(type) && data !== undefined,

  describe(record, header, path) {
    const data = fields(record.data);
    header.sessionKey = word(data.sessionId) ?? keyOf(path);
    header.startedAt = timeOf(data.startTime ?? record.timestamp);
    header.cwd = word(fields(data.context).cwd);
    header.branch = word(fields(data.context).branch);
    return true;
  },

  parser: eventParser,
  skips: (head) => /^(system|hook|permission)\./.test(leadingType(head) ?? ""),
  toCall,

  locate({ env, home }) {
    const root = join(env.COPILOT_HOME || join(home, ".copilot"), "session-state");
    return [...foldersIn(root).map((folder) => join(folder, "events.jsonl")), ...filesIn(root, /\.jsonl$/)];
  },
  keyOf,
};
