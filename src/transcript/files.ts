/** The history source for assistants that keep each session in a file of JSON or JSON Lines. */

import { statSync } from "node:fs";
import { splitSessionPath } from "../assistants/database.ts";
import { filesIn, stemOf } from "../assistants/folders.ts";
import type { HistorySource, ListedSession } from "../assistants/history.ts";
import { FORMATS } from "../assistants/transcripts.ts";
import type { AssistantName } from "../model/assistant.ts";
import { openTranscript } from "./open.ts";

const TRANSCRIPT_NAME = /\.(jsonl?|jsonl\.zst)$/i;
const MAX_DEPTH = 12;

export const transcriptFiles: HistorySource = {
  list(context, { assistant, named = () => true, within, mainOnly }) {
    if (within) {
      const found = within.flatMap((path) =>
        statSync(splitSessionPath(path).file).isDirectory() ? filesIn(path, TRANSCRIPT_NAME, MAX_DEPTH) : path,
      );
      return [...new Set(found)].flatMap((path) => listed(path, undefined, within.includes(path)));
    }
    return FORMATS.filter(([name]) => name === (assistant ?? name)).flatMap(([name, { locate, keyOf = stemOf }]) =>
      (locate?.(context, mainOnly) ?? []).flatMap((path) => (named(keyOf(path)) ? listed(path, name) : [])),
    );
  },
  open: openTranscript,
};

/** A path that the user `gave` is listed whatever it is, so that opening it can say what is wrong. */
function listed(path: string, assistant?: AssistantName, gave = false): ListedSession | [] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || !(gave || (stats.isFile() && stats.size))) return [];
  const createdAt = Math.floor(Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs));
  return { path, assistant, stamp: `${stats.size}:${stats.mtimeMs}`, createdAt, modifiedAt: stats.mtimeMs };
}
