/** Git gives a line to the commit that requoted or rewrapped it, so that commit's note has to say whose it still is. */
import { runGit } from "../git/program.ts";
import { decode } from "../system/files.ts";
import { rangesOf } from "./attribute.ts";
import type { CommitHeader } from "./commits.ts";
import { gitBlame } from "./git-blame.ts";
import { reformatted } from "./match/reformat.ts";
import { toTarget } from "./match/target.ts";
import { authorId, type Note, type Range } from "./notes/note.ts";
import type { FilePatch } from "./patches.ts";
import type { Repository } from "./repository.ts";
import { creditLines, type TracedLine } from "./traced.ts";

/** `credited` is what the commit's own work explains in the file, and `unsaved` has notes that are not in the notebook yet. */
export async function reformattedRanges(
  { git, notebook }: Repository,
  { parents: [parent] }: CommitHeader,
  file: FilePatch,
  credited: Range[],
  unsaved: Map<string, Note>,
): Promise<Range[]> {
  const change = file.change();
  const explained = new Set<number | undefined>();
  for (const { start, end } of credited) for (let number = start; number <= end; number++) explained.add(number);
  const isOpen = (line: number) => !explained.has(change.numbers[line]);
  const replacements = new Set(change.replacements.entries().flatMap(([line, each]) => (isOpen(line) ? [each] : [])));
  const pairs = [...replacements].flatMap((each) => [...reformatted(change, each)]).filter(([line]) => isOpen(line));
  if (pairs.length === 0) return [];

  const path = file.from ?? file.path;
  const blaming = gitBlame(git, path, decode(runGit(git, ["cat-file", "blob", `${parent}:${path}`])), parent);
  await blaming.finished;
  const lines: TracedLine[] = blaming.lines;
  const saved = notebook.read(lines.flatMap(({ origin }) => origin.commit ?? []));
  creditLines(lines, ({ commit }) => (unsaved.get(commit ?? "") ?? saved.get(commit ?? ""))?.ranges);

  const kept = new Array<Range | undefined>(change.texts.length);
  for (const [line, numbers] of pairs) {
    const [first, ...rest] = numbers.map((number) => lines[number - 1]?.range);
    if (first && rest.every((other) => other && authorId(other.author) === authorId(first.author))) kept[line] = first;
  }
  return rangesOf(toTarget(change), kept);
}
