import type { Runtime } from "../runtime/runtime.ts";
import { findTranscripts } from "../transcript/find.ts";

/** How many transcripts in the assistants' folders have never been read. It opens none of them. */
export function waitingTranscripts({ context, store }: Runtime): number {
  const read = new Set(store.column<string>("SELECT path FROM transcripts"));
  return findTranscripts(context, { unstamped: true }).filter(({ path }) => !read.has(path)).length;
}
