import type { Transcript } from "../assistants/history.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Store } from "../store/store.ts";
import { Batch } from "./batch.ts";
import type { PastWorkspaces } from "./past-workspaces.ts";
import { SeenItems } from "./seen-items.ts";

/** One run over any number of transcripts. It needs the worker's lock, and `batch.write()` and an `index` job after it. */
export interface ImportRun extends Runtime {
  workspaces: PastWorkspaces;
  seen: SeenItems;
  batch: Batch;
  /** What has been added. */
  tally: { sessions: Set<number>; prompts: number; edits: number };
}

export function beginImportRun(runtime: Runtime, workspaces: PastWorkspaces): ImportRun {
  const seen = new SeenItems(runtime.store);
  const tally = { sessions: new Set<number>(), prompts: 0, edits: 0 };
  return { ...runtime, workspaces, seen, batch: new Batch(runtime.store, seen), tally };
}

export interface OpenedSession {
  transcript: Transcript;
  /** The session that gets the items. For a subagent's file, the one that started it. */
  key: string;
  /** When its first item happened, if the items do not say. */
  createdAt: number;
  /** Given by `import`, which also adds the turns from before hooks saw the session. */
  stamp?: string;
  /** The store now has turns that earlier readings passed over. */
  reread?: boolean;
}

/** Notes that a path holds nothing more to import for as long as it has this stamp. */
export const markNothingToRead = (store: Store, path: string, stamp: string) =>
  store.run("INSERT OR REPLACE INTO transcripts (path, stamp) VALUES (?, ?)", path, stamp);

/** How far a transcript has been read, if at all. */
export const progressOf = (store: Store, path: string) =>
  store.get<{ stamp?: string; bookmark?: string; settled_size?: number }>(
    "SELECT * FROM transcripts WHERE path = ?",
    path,
  );
