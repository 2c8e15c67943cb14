import type { SessionRow } from "../store/rows.ts";
import type { Context } from "../system/context.ts";
import { tryTranscript } from "../transcript/find.ts";
import type { Transcript } from "../transcript/open.ts";
import { transcriptOfSession } from "../transcript/resolve.ts";

/** The transcript that a session's hooks named, or else the one in its assistant's folders. */
export async function transcriptOf(
  context: Context,
  { key, assistant, transcript_path: path }: Pick<SessionRow, "key" | "assistant" | "transcript_path">,
): Promise<Transcript | undefined> {
  if (assistant === "generic") return undefined;
  return (path && (await tryTranscript(path))) || transcriptOfSession(context, key, assistant);
}
