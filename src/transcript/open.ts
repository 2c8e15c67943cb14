import type { Fields } from "../assistants/fields.ts";
import { stemOf } from "../assistants/folders.ts";
import type { Header, TranscriptFormat } from "../assistants/format.ts";
import { FORMATS } from "../assistants/transcripts.ts";
import { Failure } from "../system/failure.ts";
import { Reading, type ReadOptions } from "./reading.ts";
import { type Damage, MAX_LINE_BYTES, recordSplitter } from "./records.ts";
import { type Bytes, openSource } from "./source.ts";

/** A transcript as it stood when it was opened. It holds no file open. */
export interface Transcript extends Header {
  path: string;
  /** In bytes, on disk. */
  size: number;
  /** Streams the items in batches, in the order of the file: `for await (const items of transcript.read())`. */
  read(options?: ReadOptions): Reading;
}

/** A file with this many lines, none of them an assistant's, is no transcript. */
const LINES_TO_TRY = 1000;
const HEADER_CHUNK_BYTES = 32 << 10;

/** Recognises a transcript by its content, and reads its header. Throws a `Failure` if the file is none. */
export const openTranscript = async (path: string): Promise<Transcript> => transcriptFrom(openSource(path), path);

export async function transcriptFrom(source: Bytes, path: string): Promise<Transcript> {
  const opening = source.slice(0, 64).toString().trimStart();
  const whole = /^\{[ \t\r]*\n/.test(opening);
  const damage: Damage = { badLines: 0, longLines: 0 };
  const found = await readHeader(source, path, whole, damage);
  if (!found) {
    throw new Failure(`${path} is not a transcript: ${whyNot(source, opening, whole, damage)}`, {
      hint: "convtrack reads the transcripts of Claude Code, Codex, Gemini CLI, Cursor, Copilot CLI and VS Code.",
    });
  }
  const input = { ...found, source, whole };
  return { ...found.header, path, size: source.size, read: (options = {}) => new Reading(input, options) };
}

async function readHeader(source: Bytes, path: string, whole: boolean, damage: Damage) {
  let found: { format: TranscriptFormat; header: Header } | undefined;
  let strangers = 0;
  let done = false;
  function take(record: Fields): void {
    const [assistant, format] = (!found && FORMATS.find(([, each]) => each.recognises(record))) || [];
    if (assistant && format) found = { format, header: { assistant, sessionKey: stemOf(path) } };
    if (found) done ||= found.format.describe(record, found.header, path);
    else strangers++;
  }
  const splitter = recordSplitter({ from: 0, whole, damage, take, skips: () => done });
  for await (const chunk of source.chunks(0, HEADER_CHUNK_BYTES)) {
    splitter.push(chunk);
    if (done || (!found && strangers + damage.badLines >= LINES_TO_TRY)) return found;
  }
  splitter.end();
  return found;
}

function whyNot(source: Bytes, opening: string, whole: boolean, damage: Damage): string {
  if (source.size <= 64 && !opening) return "it is empty";
  if (damage.longLines) return `${whole ? "it" : "a line"} is longer than the limit of ${MAX_LINE_BYTES >> 20} MB`;
  if (opening.includes("{\0")) return "it is UTF-16, and transcripts are UTF-8";
  if (/^\[\s*\{/.test(opening)) return "it is a JSON array, where a transcript has one record on each line";
  if (whole && damage.unfinished) return "it is not valid JSON";
  if (!whole && /\}\r\{/.test(source.slice(0, 1 << 20).toString())) return "its lines end in CR, not LF";
  return opening.startsWith("{") ? "it has no whole record that an assistant writes" : "it is not JSON Lines";
}
