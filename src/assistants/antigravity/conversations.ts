/** What a transcript does not say of its conversation: its id, folder, title and relatives. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orUndefined } from "../../system/failure.ts";
import { readText } from "../../system/files.ts";
import { readDatabase } from "../database.ts";
import { argumentsOf, type Fields, word } from "../fields.ts";
import { foldersIn } from "../folders.ts";
import { pathOfUrl } from "../workdir.ts";

const STARTED = /Created the following subagents:.*/g;
const ID_IN_RESULT = /conversationId\\": *\\"([\w-]+)/g;

/** The folder that is named after the conversation, unless the transcript was taken out of it. */
export const folderOf = (path: string): string | undefined =>
  path.match(/^(.+)[\\/]\.system_generated[\\/]logs[\\/][^\\/]+$/)?.[1];

export const transcriptIn = (folder: string): string | undefined =>
  ["transcript_full.jsonl", "transcript.jsonl"]
    .map((name) => join(folder, ".system_generated", "logs", name))
    .find(existsSync);

/** This database is a cache, and may lack a row or be missing. */
export function summaryOf(folder: string): Fields | undefined {
  const file = join(folder, "../../conversation_summaries.db");
  const sql =
    "SELECT title, workspace_uris, parent_conversation_id FROM conversation_summaries WHERE conversation_id = ?";
  if (!existsSync(file)) return undefined;
  return orUndefined(() => readDatabase(file, "Antigravity", (query) => query<Fields>(sql, basename(folder))[0]));
}

export function workspaceOf(folder: string, summary: Fields | undefined): string | undefined {
  const listed = pathOfUrl(word(summary?.workspace_uris)?.match(/file:[^"\n]+/)?.[0]);
  if (listed) return listed;
  const prompts = readText(join(folder, "../../history.jsonl"))?.split("\n") ?? [];
  return word(argumentsOf(prompts.find((line) => line.includes(`"conversationId":"${basename(folder)}"`))).workspace);
}

const children = new Map<string, string[]>();

/** The ids of the subagents that a transcript says it started. */
export function childrenOf(path: string): string[] {
  const idsIn = (content = "") =>
    [...content.matchAll(STARTED)].flatMap(([line]) => [...line.matchAll(ID_IN_RESULT)].map(([, id = ""]) => id));
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  return children.getOrInsertComputed(`${size} ${path}`, () => idsIn(readText(path)));
}

/** With no summary, only the parent's transcript tells. It is among those that were being written when this one began. */
export function parentOf(folder: string, path: string, startedAt: number): string | undefined {
  const bornAt = statSync(path).birthtimeMs;
  const parent = foldersIn(dirname(folder)).find((other) => {
    const transcript = other !== folder && transcriptIn(other);
    if (!transcript) return false;
    const { birthtimeMs, mtimeMs } = statSync(transcript);
    return birthtimeMs <= bornAt + 1000 && mtimeMs >= startedAt && childrenOf(transcript).includes(basename(folder));
  });
  return parent && basename(parent);
}
