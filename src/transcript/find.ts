import { statSync } from "node:fs";
import type { Located } from "../assistants/format.ts";
import { FORMATS } from "../assistants/transcripts.ts";
import type { AssistantName } from "../model/assistant.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { openTranscript, type Transcript } from "./open.ts";

export interface TranscriptFile extends Located {
  assistant: AssistantName;
  size: number;
  modifiedAt: number;
}

/** Every transcript in the assistants' own folders, those of subagents included, latest first. No file is opened. */
export function findTranscripts(context: Context, only?: AssistantName): TranscriptFile[] {
  return FORMATS.filter(([assistant]) => !only || assistant === only)
    .flatMap(([assistant, format]) => format.locate(context).flatMap((located) => withStats(assistant, located)))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

export function withStats(assistant: AssistantName, { path, key }: Located): TranscriptFile | [] {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.size ? { assistant, path, key, size: stats.size, modifiedAt: stats.mtimeMs } : [];
}

/** Opens a file that was found rather than named, and so may be gone by now, or no transcript. */
export async function tryTranscript(path: string): Promise<Transcript | undefined> {
  try {
    return await openTranscript(path);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The transcripts of a session's subagents that are files of their own, oldest first. */
export async function subagentTranscripts(context: Context, parent: Transcript): Promise<Transcript[]> {
  const format = FORMATS.find(([assistant]) => assistant === parent.assistant)?.[1];
  const found: Transcript[] = [];
  for (const path of format?.subagentFiles?.(parent.path, parent, context) ?? []) {
    const transcript = await tryTranscript(path);
    if (transcript?.subagentOf === parent.sessionKey) found.push(transcript);
  }
  return found.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
}
