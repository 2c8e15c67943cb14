/** What each commit of a range did to the files of its diff, and which recorded edits did it. */
import type { Range } from "../../attribution/notes/note.ts";
import { diffsOf } from "../../git/file-diffs.ts";
import type { Commit } from "../../git/provider.ts";
import type { FileDiff } from "../../model/change.ts";
import type { StoreWorkspace } from "../../runtime/git-workspace.ts";
import { hunksOf } from "../../text/shown-diff.ts";
import { type Changed, type CommitEdit, commitEdits } from "./commit-edits.ts";

/** One commit's change to one file. */
export interface FileStep {
  commit: Commit;
  isMove: boolean;
  changed: Changed;
  edits: CommitEdit[];
}

/** So many runs of git go on at once. */
const AT_ONCE = 8;
/** Every version of every file in a long range would not fit in memory. */
const READ_AT_ONCE = 200;

export async function mapInBatches<Item, Result>(items: Item[], run: (item: Item) => Promise<Result>) {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + AT_ONCE).map(run))));
  return results;
}

/** By each file's last name, oldest first. `commits` come newest first, and `noted` gives the ranges of one's note. */
export async function fileSteps(
  workspace: StoreWorkspace,
  commits: Commit[],
  files: FileDiff[],
  noted: (commit: string) => Range[],
): Promise<Map<string, FileStep[]>> {
  const { git } = workspace;
  const lastNames = new Map(files.flatMap(({ path, from }) => [[from ?? path, path] as const, [path, path] as const]));
  const plain = commits.filter(({ parents }) => parents.length < 2);
  // A shallow clone lacks the parent of its first commit.
  const lists = await mapInBatches(plain, ({ id, parents }) => git.diff(parents[0], id).catch(() => []));
  const wanted = plain.flatMap((commit, index) =>
    (lists[index] ?? []).flatMap((change) => {
      const name = lastNames.get(change.path);
      if (name && change.from) lastNames.getOrInsert(change.from, name);
      return name ? { commit, change, name } : [];
    }),
  );
  const finders = new Map<Commit, ReturnType<typeof commitEdits>>();
  const steps = new Map<string, FileStep[]>();
  while (wanted.length > 0) {
    const batch = wanted.splice(0, READ_AT_ONCE);
    const changes = batch.map(({ change }) => change);
    for (const [index, diff] of (await diffsOf(git, changes)).entries()) {
      const { commit, name } = batch[index] as (typeof batch)[number];
      const lines = new Set(hunksOf(diff.before ?? "", diff.after ?? "").flatMap((hunk) => hunk.lines));
      const edits = finders.getOrInsertComputed(commit, () => commitEdits(workspace, commit, noted(commit.id)))(diff);
      steps.getOrInsert(name, []).unshift({ commit, isMove: !!diff.from, changed: lines.has.bind(lines), edits });
    }
  }
  for (const own of steps.values()) dropAlreadyCommitted(own);
  return steps;
}

/** An imported edit that an earlier commit took does not also explain a later one that removed the same lines again. */
function dropAlreadyCommitted(steps: FileStep[]): void {
  const taken = new Set<string>();
  const idOf = ({ work }: CommitEdit) => `${work.at} ${work.author.session}`;
  for (const step of steps) {
    step.edits = step.edits.filter((edit) => !edit.work.author.imported || !taken.has(idOf(edit)));
    for (const edit of step.edits) taken.add(idOf(edit));
  }
}
