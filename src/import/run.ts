import type { Runtime } from "../runtime/runtime.ts";
import type { Transcript } from "../transcript/open.ts";
import { Batch } from "./batch.ts";
import { SeenItems } from "./seen-items.ts";
import type { Sites } from "./sites.ts";

/** One run over any number of transcripts. It needs the worker's lock, and `batch.write()` and an `index` job after it. */
export interface ImportRun extends Runtime {
  sites: Sites;
  seen: SeenItems;
  batch: Batch;
  /** What has been added. */
  tally: { sessions: Set<number>; prompts: number; edits: number };
}

export function beginImportRun(runtime: Runtime, sites: Sites): ImportRun {
  const seen = new SeenItems(runtime.store);
  const tally = { sessions: new Set<number>(), prompts: 0, edits: 0 };
  return { ...runtime, sites, seen, batch: new Batch(runtime.store, seen), tally };
}

export interface SessionFile {
  transcript: Transcript;
  /** The session that gets the items. For a subagent's file, the one that started it. */
  key: string;
  /** When its first item happened, if the items do not say. */
  createdAt: number;
  /** Given by `import`, which also takes the turns from before hooks saw the session. */
  stamp?: string;
  /** The store now has turns that earlier readings passed over. */
  reread?: boolean;
}
