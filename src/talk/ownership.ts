/** Tells a session's own work from what others mixed into the same files and commits. */
import { diffsOf, workFileDiff } from "../git/file-diffs.ts";
import type { Commit } from "../git/provider.ts";
import { MAX_TEXT_BYTES } from "../git/work-tree.ts";
import type { FileDiff } from "../model/change.ts";
import { hasText, tracer } from "../provenance/trace.ts";
import type { Redact } from "../redact/redact.ts";
import type { EditRow } from "../store/rows.ts";
import { type Workplace, wasRunning } from "./conversation.ts";
import { isSummaryPath } from "./folder.ts";

const linesOf = (text: string | null): string[] => (text ?? "").split("\n").flatMap((line) => line.trim() || []);

function applyEdit(text: string, { type, before, after }: EditRow): string {
  if (type === "delete") return "";
  if (type === "write") return after ?? text;
  return before ? text.replace(before, () => after ?? "") : text;
}

/**
 * Whether the edits account for every line that a diff adds or removes. They are replayed first, since an edit may
 * hold only part of a line.
 */
export function explains(edits: EditRow[], diff: FileDiff, redact: Redact): boolean {
  const text = (side: string | null) => redact(side ?? "").replaceAll("\r\n", "\n");
  const [before, after] = [text(diff.before), text(diff.after)];
  const replayed = new Set(linesOf(edits.reduce(applyEdit, before)));
  const written = new Set(edits.flatMap((edit) => linesOf(edit.after)));
  const removed = new Set(edits.flatMap((edit) => linesOf(edit.before)));
  const [old, final] = [new Set(linesOf(before)), new Set(linesOf(after))];
  return (
    final.difference(old).difference(replayed).isSubsetOf(written) &&
    old.difference(final).intersection(replayed).isSubsetOf(removed)
  );
}

/**
 * The dirty files that still hold some of the session's work. Once that is committed or discarded, what makes the file
 * dirty is someone else's. Git's status leaves ignored files out.
 */
export async function uncommittedPaths({ git, edits, checkout, session, redact }: Workplace): Promise<string[]> {
  const dirty = (await git.status()).map(({ path }) => path).filter((path) => edits.has(path));
  const { commit } = await git.head();
  const blobs = commit
    ? await git.read(
        dirty.map((path) => ({ commit, path })),
        MAX_TEXT_BYTES,
      )
    : [];
  return dirty.filter((path, index) => {
    const own = edits.get(path) ?? [];
    // What another tool reports need not be the file's very text.
    if (own.some((edit) => edit.open && (!hasText(edit) || session.origin !== "hook"))) return true;
    const diff = workFileDiff(checkout, path, blobs[index]);
    if (diff.after === null && own.some((edit) => edit.open && edit.from_path === path)) return true;
    const isThere = tracer({
      ...diff,
      before: diff.before && redact(diff.before),
      after: diff.after && redact(diff.after),
    });
    return own.some((edit) => isThere(edit, !edit.open));
  });
}

/** The paths at which a commit holds more than the session's edits. */
export async function mixedPaths(place: Workplace, parent: string | undefined, commit: string): Promise<string[]> {
  const { git, runtime, session, checkoutId, edits, redact } = place;
  const dirtyBefore = "SELECT path FROM bases WHERE session_id = ? AND checkout_id = ? AND dirty";
  const wasDirty = new Set(runtime.store.column<string>(dirtyBefore, session.id, checkoutId));
  const isOwn = (diff: FileDiff) => {
    const own = [...new Set([...(edits.get(diff.from ?? "") ?? []), ...(edits.get(diff.path) ?? [])])];
    if (own.length === 0) return isSummaryPath(diff.path);
    if (diff.after === null) return true;
    // With no text to go by, the file is the session's if nobody had changed it before.
    const isBlind = diff.opaque || own.some(({ type, after }) => after === null && !["move", "delete"].includes(type));
    const certain = own.filter(({ evidence }) => evidence !== "indirect" || diff.before === null);
    return isBlind ? !wasDirty.has(diff.path) : explains(certain, diff, redact);
  };
  const diffs = await diffsOf(git, await git.diff(parent, commit));
  return diffs.filter((diff) => !isOwn(diff)).map((diff) => diff.path);
}

/** Those of `commits` that the assistant made, each with the paths at which it swept in the work of others. */
export async function madeBySession(place: Workplace, commits: Commit[]): Promise<Map<string, string[]>> {
  const made = new Map<string, string[]>();
  for (const { id, parents, committedAt } of commits) {
    // Git counts whole seconds.
    if (parents.length > 1 || !wasRunning(place.runtime.store, place.session, committedAt, committedAt + 999)) continue;
    const changes = await place.git.diff(parents[0], id);
    if (changes.some(({ path }) => place.edits.has(path))) made.set(id, await mixedPaths(place, parents[0], id));
  }
  return made;
}
