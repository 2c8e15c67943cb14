/** Work is often done in one work tree and committed in another, by a stash, a patch or `merge --squash`. */

import { fileDiff } from "../git/file-diffs.ts";
import { readWorkFile } from "../git/work-tree.ts";
import type { FileDiff } from "../model/change.ts";
import { checkoutOnDisk } from "../store/checkouts.ts";
import type { EditRow } from "../store/rows.ts";
import type { CommitBase } from "./candidates.ts";
import { tracer } from "./edit-in-diff.ts";

/**
 * Whether an open edit, which `diff` holds, was brought from its own work tree: it has left that tree, or the whole
 * file was copied. Otherwise the two trees may only have made the same small change.
 */
export function wasBrought({ store }: CommitBase, edit: EditRow, diff: FileDiff): boolean {
  const there = checkoutOnDisk(store, edit.checkout_id ?? 0);
  if (!there) return true;
  const { after, opaque } = fileDiff(edit.path, undefined, readWorkFile(there, edit.path));
  return !opaque && (after === diff.after || !tracer({ path: edit.path, before: diff.before, after })(edit));
}
