/** Who wrote each line of a file: git says which commit it came from, and that commit's note says the rest. */

import type { BlameOrigin } from "../../git/installed/blame.ts";
import { GIT_AI_REF } from "../../git/installed/notes.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { BlamedLine, FileBlaming } from "../blame/blamed-lines.ts";
import { creditLines } from "../blame/credit-lines.ts";
import { recover } from "../examine/recover.ts";
import type { Range } from "../notes/note.ts";
import { type NotesWorkspace, withNotes } from "../notes-workspace.ts";
import { type Credit, creditOf } from "./credit.ts";

export interface Blame {
  path: string;
  lines: { line: number; text: string; commit: string | null; ai: Credit | null }[];
}

/** When one line is asked about, only the commits of this many on each side of it are looked up. */
const FOCUS = 30;

/** The notebook is opened, and uncommitted lines are matched, while git is still at work. */
export async function trace(runtime: Runtime, blaming: FileBlaming, focus?: number): Promise<BlamedLine[]> {
  const { path, lines } = blaming;
  const near = focus === undefined ? lines : lines.slice(Math.max(0, focus - FOCUS), focus + FOCUS);
  const workspace = withNotes(runtime, blaming);
  const origins = () => [...new Set(near.map((line) => line.origin))];

  const pending = await blaming.uncommitted;
  const matchPending = async () =>
    pending && near.some((line) => line.origin === pending.origin)
      ? (await import("../examine/uncommitted.ts")).uncommittedRanges(workspace, path, lines, pending)
      : undefined;
  let uncommitted = await matchPending();

  await blaming.finished;
  // A commit that gets its note only now may have taken what the uncommitted lines were matched with.
  if (await recover(workspace, origins())) uncommitted = await matchPending();
  const ranges = await rangesByCommit(workspace, origins());
  creditLines(lines, ({ commit }) => (commit ? ranges.get(commit) : uncommitted));
  return lines;
}

export async function blame(runtime: Runtime, blaming: FileBlaming): Promise<Blame> {
  const lines = await trace(runtime, blaming);
  const credits = new Map<Range, Credit>();
  const credit = (range: Range) => creditOf(runtime.store, range.author, range.evidence);
  return {
    path: blaming.path,
    lines: lines.map(({ text, origin, range }, index) => ({
      line: index + 1,
      text,
      commit: origin.commit,
      ai: range ? credits.getOrInsertComputed(range, credit) : null,
    })),
  };
}

async function rangesByCommit(
  { git, notebook }: NotesWorkspace,
  origins: BlameOrigin[],
): Promise<Map<string, Range[]>> {
  const commits = origins.flatMap((origin) => origin.commit ?? []);
  const paths = new Set(origins.map((origin) => origin.path));
  const naming = new Set([...paths].flatMap((path) => notebook.commitsAt(path, 0)));
  const notes = notebook.read(commits.filter((commit) => naming.has(commit)));
  const ranges = new Map([...notes].map(([commit, note]) => [commit, note.ranges]));
  const unnoted = notebook.refs.has(GIT_AI_REF) ? commits.filter((commit) => !notebook.has(commit)) : [];
  if (unnoted.length > 0) {
    const { readGitAiRanges } = await import("../formats/git-ai.ts");
    for (const [commit, theirs] of readGitAiRanges(git, unnoted)) ranges.set(commit, theirs);
  }
  return ranges;
}
