import { statSync } from "node:fs";
import type { Located } from "../assistants/format.ts";
import { FORMATS, formatOf } from "../assistants/transcripts.ts";
import type { AssistantName } from "../model/assistant.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { openTranscript, type Transcript } from "./open.ts";

export interface TranscriptFile extends Located {
  assistant: AssistantName;
  size: number;
  modifiedAt: number;
}

/**
 * The transcripts in the assistants' own folders, those of subagents included, latest first. No file is opened.
 * `named` picks among them by what their names say of their session's id.
 */
export function findTranscripts(
  context: Context,
  only?: AssistantName,
  named: (key: string) => boolean = () => true,
): TranscriptFile[] {
  const files: TranscriptFile[] = [];
  for (const [assistant, format] of FORMATS) {
    for (const { path, key } of ((only ?? assistant) === assistant && format.locate?.(context)) || []) {
      const stats = named(key) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      if (stats?.size) files.push({ assistant, path, key, size: stats.size, modifiedAt: stats.mtimeMs });
    }
  }
  return files.sort((a, b) => b.modifiedAt - a.modifiedAt);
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
  const found: Transcript[] = [];
  for (const path of formatOf(parent.assistant).subagentFiles?.(parent.path, parent, context) ?? []) {
    const transcript = await tryTranscript(path);
    if (transcript?.subagentOf === parent.sessionKey && transcript.sessionKey !== parent.sessionKey)
      found.push(transcript);
  }
  return found.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
}
