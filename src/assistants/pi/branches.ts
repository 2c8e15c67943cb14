import type { Sink } from "../format.ts";

interface Entry {
  offset: number;
  parent?: Entry;
}

/** A session is a tree of entries, and the conversation is the path to the last. The rest was taken back. */
export function branchReader(out: Sink) {
  const entries = new Map<string, Entry>();
  let last: Entry | undefined;
  let hasBranched = false;

  return {
    /** A parent that was skipped or damaged is taken to have come just before. */
    add(id: string, parentId: unknown): void {
      const parent = typeof parentId === "string" ? entries.get(parentId) : undefined;
      if (parentId && !parent) out.lacksContext();
      const entry = { offset: out.offset, parent: parentId ? (parent ?? last) : undefined };
      hasBranched ||= entry.parent !== last;
      entries.set(id, entry);
      last = entry;
    },

    end(): void {
      if (!hasBranched) return;
      const path = new Set<Entry>();
      for (let entry = last; entry; entry = entry.parent) path.add(entry);
      let leftAt: number | undefined;
      for (const entry of entries.values()) {
        if (path.has(entry) && leftAt !== undefined) out.rewind(leftAt, entry.offset);
        leftAt = path.has(entry) ? undefined : (leftAt ?? entry.offset);
      }
    },
  };
}
