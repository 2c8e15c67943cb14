import type { Fields } from "../assistants/fields.ts";
import { stemOf } from "../assistants/folders.ts";
import type { TranscriptFormat } from "../assistants/format.ts";
import type { Damage, Header, Transcript } from "../assistants/history.ts";
import { PROFILES } from "../assistants/profiles.ts";
import { FORMATS } from "../assistants/transcripts.ts";
import { ASSISTANT_NAMES } from "../model/assistant.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { type Bytes, openBytes } from "./bytes.ts";
import { FileReading } from "./reading.ts";
import { MAX_LINE_BYTES, recordSplitter } from "./records.ts";

/** A file with this many lines, none of them an assistant's, is no transcript. */
const LINES_TO_TRY = 1000;
const HEADER_CHUNK_BYTES = 32 << 10;

/** Recognises a transcript by its content, and reads its header. Throws a `Failure` if the file is none. */
export const openTranscript = async (path: string): Promise<Transcript> => transcriptFrom(openBytes(path), path);

export async function transcriptFrom(bytes: Bytes, path: string): Promise<Transcript> {
  const opening = bytes.slice(0, 64).toString().trimStart();
  const whole = /^\{[ \t\r]*\n/.test(opening);
  const damage: Damage = { badLines: 0, longLines: 0 };
  const found = await readHeader(bytes, path, whole, damage);
  if (!found) {
    throw new Failure(`${path} is not a transcript: ${whyNot(bytes, opening, whole, damage)}`, {
      hint: `convtrack reads the transcripts of ${ASSISTANT_NAMES.map((name) => PROFILES[name].title)
        .join(", ")
        .replace(/, (?=[^,]*$)/, " and ")}.`,
    });
  }
  const { header, format } = found;
  const subagentPaths = (context: Context) => format.subagentFiles?.(path, header, context) ?? [];
  const read = (options = {}) => new FileReading({ path, header, format, bytes, whole }, options);
  return { ...header, path, size: bytes.size, toCall: format.toCall, subagentPaths, read };
}

async function readHeader(bytes: Bytes, path: string, whole: boolean, damage: Damage) {
  let found: { format: TranscriptFormat; header: Header } | undefined;
  let unrecognised = 0;
  let done = false;
  function readRecord(record: Fields): void {
    const [assistant, format] = (!found && FORMATS.find(([, each]) => each.recognises(record))) || [];
    if (assistant && format) found = { format, header: { assistant, sessionKey: stemOf(path) } };
    if (found) done ||= found.format.describe(record, found.header, path);
    else unrecognised++;
  }
  const splitter = recordSplitter({ from: 0, whole, damage, readRecord, wants: () => !done });
  for await (const chunk of bytes.chunks(0, HEADER_CHUNK_BYTES)) {
    splitter.push(chunk);
    if (done || (!found && unrecognised + damage.badLines >= LINES_TO_TRY)) return found;
  }
  splitter.end();
  return found;
}

function whyNot(bytes: Bytes, opening: string, whole: boolean, damage: Damage): string {
  if (bytes.size <= 64 && !opening) return "it is empty";
  if (damage.longLines) return `${whole ? "it" : "a line"} is longer than the limit of ${MAX_LINE_BYTES >> 20} MB`;
  if (opening.startsWith("SQLite format")) return "it is a database that holds no assistant's sessions";
  if (opening.includes("{\0")) return "it is UTF-16, and transcripts are UTF-8";
  if (/^\[\s*\{/.test(opening)) return "it is a JSON array, where a transcript has one record on each line";
  if (whole && damage.unfinished) return "it is not valid JSON";
  if (!whole && /\}\r\{/.test(bytes.slice(0, 1 << 20).toString())) return "its lines end in CR, not LF";
  return opening.startsWith("{") ? "it has no whole record that an assistant writes" : "it is not JSON Lines";
}
