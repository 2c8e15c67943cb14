/** Who wrote each line of a file: git says which commit it came from, and that commit's note says the rest. */
import type { Runtime } from "../capture/runtime.ts";
import type { Checkout } from "../git/checkout.ts";
import { type Credit, creditOf } from "./credit.ts";
import { type BlamedLine, gitBlame, type Origin, pathInCheckout } from "./git-blame.ts";
import { mendLookAlikes } from "./look-alikes.ts";
import { keyOf } from "./match/lines.ts";
import { MARGIN, type Range } from "./notes/note.ts";
import { GIT_AI_REF } from "./notes/ref.ts";
import { recover } from "./recover.ts";
import { openRepository, type Repository } from "./repository.ts";

export interface TracedLine extends BlamedLine {
  range?: Range;
}

export interface Blame {
  path: string;
  lines: { line: number; text: string; commit: string | null; ai: Credit | null }[];
}

/** When one line is asked about, only the commits of this many on each side of it are looked up. */
const FOCUS = 30;

/** `file` is absolute, or relative to the checkout's root. */
export async function trace(runtime: Runtime, checkout: Checkout, file: string, focus?: number) {
  const path = pathInCheckout(checkout, file);
  const repository = openRepository(runtime, checkout);
  const lines: TracedLine[] = gitBlame(repository.git, checkout, path);
  const byOrigin = Map.groupBy(lines, (line) => line.origin);
  if (focus !== undefined) {
    const near = new Set(lines.slice(Math.max(0, focus - FOCUS), focus + FOCUS).map((line) => line.origin));
    for (const origin of byOrigin.keys()) if (!near.has(origin)) byOrigin.delete(origin);
  }
  const ranges = await rangesByCommit(repository, [...byOrigin.keys()]);
  for (const [origin, own] of byOrigin) {
    if (origin.commit) apply(ranges.get(origin.commit)?.filter((range) => range.path === origin.path) ?? [], own);
    else apply((await import("./uncommitted.ts")).uncommittedRanges(repository, path, lines, origin), own);
  }
  mendLookAlikes(lines);
  return { path, lines };
}

export async function blame(runtime: Runtime, checkout: Checkout, file: string): Promise<Blame> {
  const { path, lines } = await trace(runtime, checkout, file);
  const credits = new Map<Range, Credit>();
  const credit = (range: Range) => creditOf(runtime.store, range.author, range.evidence);
  return {
    path,
    lines: lines.map(({ text, origin, range }, index) => ({
      line: index + 1,
      text,
      commit: origin.commit,
      ai: range ? credits.getOrInsertComputed(range, credit) : null,
    })),
  };
}

async function rangesByCommit(repository: Repository, origins: Origin[]): Promise<Map<string, Range[]>> {
  const { git, notebook } = repository;
  const commits = origins.flatMap((origin) => origin.commit ?? []);
  await recover(repository, origins);
  const paths = new Set(origins.map((origin) => origin.path));
  const naming = new Set([...paths].flatMap((path) => notebook.commitsAt(path, 0)));
  const notes = notebook.read(commits.filter((commit) => naming.has(commit)));
  const ranges = new Map([...notes].map(([commit, note]) => [commit, note.ranges]));
  const unnoted = notebook.refs.has(GIT_AI_REF) ? commits.filter((commit) => !notebook.has(commit)) : [];
  if (unnoted.length > 0) {
    const { readGitAiRanges } = await import("./formats/git-ai.ts");
    for (const [commit, theirs] of readGitAiRanges(git, unnoted)) ranges.set(commit, theirs);
  }
  return ranges;
}

function apply(ranges: Range[], lines: TracedLine[]): void {
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  let next = 0;
  for (const line of lines.toSorted((a, b) => a.number - b.number)) {
    while ((sorted[next]?.end ?? Infinity) < line.number) next++;
    const range = sorted[next];
    if (!range || range.start > line.number) continue;
    // With `blame.ignoreRevsFile`, git guesses which older line a changed one came from.
    if (range.keys.length === 0 || range.keys[line.number - range.start + MARGIN] === keyOf(line.text))
      line.range = range;
  }
}
