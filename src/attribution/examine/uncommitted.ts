import { textAt } from "../../git/installed/cat-file.ts";
import { checkoutRow } from "../../store/checkouts.ts";
import { DAY } from "../../text/format.ts";
import type { BlamedLine, Uncommitted } from "../blame/blamed-lines.ts";
import { CandidateIndex } from "../candidates/candidate-index.ts";
import type { Range } from "../notes/note.ts";
import type { RangeIntents } from "../notes/range-intents.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";
import { attribute } from "./attribute.ts";

/** Until it is committed, work that no hook left waiting is looked for only this long before the file's last commit. */
const LOOK_BACK = 7 * DAY;

/** Attributes a file's uncommitted lines as if they were committed now. */
export async function uncommittedRanges(
  workspace: NotesWorkspace & { intents: RangeIntents },
  path: string,
  lines: BlamedLine[],
  { origin, latest }: Uncommitted,
): Promise<Range[]> {
  const { context, store, checkout, git } = workspace;
  const now = context.now() + 1;
  const [head, oldPath = path] = origin.previous ?? [];
  const commit = { id: "", parents: [head ?? "HEAD"], authoredAt: now, committedAt: now, author: "", subject: "" };
  const from = oldPath === path ? undefined : oldPath;
  const added = lines.map((line) => line.origin === origin);
  let old: string | undefined;
  const oldText = () => (old ??= head ? textAt(git, head, oldPath) : "");
  const texts = lines.map((line) => line.text);
  const numbers = texts.map((_, index) => index + 1);
  const keys = lines.map((line) => line.key);
  const change = () => ({ path, from, texts, keys, numbers, added, replacements: [], oldText });
  const addedKeys = () => keys.filter((_, index) => added[index]);
  const file = { path, from, addedLines: addedKeys().length, addedKeys, change, readOld: async () => oldText() };
  const checkoutId = checkoutRow(store, checkout)?.id;
  const waiting = "SELECT min(at) FROM edits INDEXED BY edits_open WHERE open AND checkout_id = ? AND path IN (?, ?)";
  const [firstWaiting] = store.column<number | null>(waiting, checkoutId, path, oldPath);
  const since = Math.min((latest?.authoredAt ?? 0) - LOOK_BACK, firstWaiting ?? Infinity);
  const candidates = new CandidateIndex(workspace, [commit], { lateness: 0, since });
  return (await attribute(workspace, candidates, commit, [file], { checkoutId, followMoves: !head })).ranges;
}
