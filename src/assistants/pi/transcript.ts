import { timeOf } from "../content.ts";
import { fields, word } from "../fields.ts";
import { filesIn, stemOf } from "../folders.ts";
import type { TranscriptFormat } from "../format.ts";
import { sessionFolders } from "./folders.ts";
import { parser } from "./parser.ts";
import { toCall } from "./tools.ts";

/** A fork may name its parent by a path of another platform's. */
const keyOf = (path: string): string => stemOf(path.replaceAll("\\", "/")).replace(/^\d{4}-[\d-]+T[\d-]+Z_/, "");

/** An entry's place in the tree. */
const LINK = /^\{"type":"\w+","id":"([\w-]+)","parentId":"([\w-]+)"/;

export const pi: TranscriptFormat = {
  recognises: ({ type, id, cwd, parentId, message }) =>
    (type === "session" && typeof id === "string" && typeof cwd === "string") ||
    (type === "message" && parentId !== undefined && message !== undefined),

  describe(record, header, path) {
    const { id, cwd, parentSession, branchedFrom } = record.type === "session" ? record : fields({ id: keyOf(path) });
    const parent = word(parentSession ?? branchedFrom);
    header.sessionKey = word(id) ?? header.sessionKey;
    header.cwd = word(cwd);
    header.startedAt = timeOf(record.timestamp);
    header.forkOf = parent && keyOf(parent);
    return true;
  },

  parser,
  shapesTurns(head) {
    const link = LINK.exec(head);
    return link ? { id: link[1], parentId: link[2] } : true;
  },
  toCall,
  locate: (context) => [...new Set(sessionFolders(context).flatMap((folder) => filesIn(folder, /\.jsonl$/, 1)))],
  keyOf,
};
