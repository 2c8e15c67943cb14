/** Streams what commits changed from one git process. White space is ignored, as it is by the `git blame` that we run. */
import { type GitProgram, withConfig } from "../git/program.ts";
import { Failure } from "../system/failure.ts";
import { asInput, streamGit, unquote } from "./git-output.ts";
import type { FileChange, Replacement } from "./match/target.ts";

export interface FilePatch {
  path: string;
  from?: string;
  addedLines: number;
  /** Most files have no evidence to be matched with, so their lines are not taken apart until they are needed. */
  change(): FileChange;
}

const DIFF = ["diff-tree", "--stdin", "--always", "--root", "-r", "--cc", "-M", "-w", "-U3", "--ignore-submodules"];

/** A larger file counts as binary. It is twice the largest edit that is kept. */
const SETTINGS = { "core.bigFileThreshold": "4m", "diff.suppressBlankEmpty": "false" };

/** Yields the files that each commit adds lines to, in the order asked. A merge adds those that no parent has. */
export async function* patchesOf(program: GitProgram, commits: string[]): AsyncGenerator<FilePatch[]> {
  let files: string[][] | undefined;
  let file: string[] = [];
  let next = 0;
  for await (const lines of streamGit(withConfig(program, SETTINGS), DIFF, asInput(commits))) {
    for (const line of lines) {
      if (line === commits[next]) {
        if (files) yield files.flatMap(parseFile);
        [files, file] = [[], []];
        next++;
      } else if (line[0] === "d" && line.startsWith("diff --")) {
        file = [];
        files?.push(file);
      } else file.push(line);
    }
  }
  if (next < commits.length) throw new Failure(`git diff-tree could not read the commit ${commits[next]}`);
  if (files) yield files.flatMap(parseFile);
}

function parseFile(lines: string[]): FilePatch[] {
  const first = lines.findIndex((line) => line.startsWith("@@"));
  const header = lines.slice(0, Math.max(first, 0));
  const named = (prefix: string) => {
    const name = header.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    return name && unquote(name.replace(/\t$/, ""));
  };
  const path = named("+++ ")?.slice("b/".length);
  // Each line begins with one column for each parent, and a hunk's header with one `@` more than that.
  const mark = "+".repeat((lines[first]?.indexOf(" ") ?? 2) - 1);
  let addedLines = 0;
  for (let index = first + 1; index < lines.length; index++) if (lines[index]?.startsWith(mark)) addedLines++;
  if (!path || addedLines === 0) return [];
  const from = named("rename from ");
  let change: FileChange | undefined;
  const read = () => (change ??= { path, from, ...readHunks(lines.slice(first), mark) });
  return [{ path, from, addedLines, change: read }];
}

function readHunks(lines: string[], addedMark: string): Omit<FileChange, "path"> {
  const [texts, numbers, added, old]: [string[], number[], boolean[], string[]] = [[], [], [], []];
  const replacements = new Map<number, Replacement>();
  const add = (text: string, number: number, isAdded: boolean) => {
    texts.push(text);
    numbers.push(number);
    added.push(isAdded);
  };
  const width = addedMark.length;
  let [oldNumber, number] = [0, 0];
  let open: Replacement | undefined;
  for (const line of lines) {
    if (line[0] === "\\" || line === "") continue;
    if (line[0] === "@") {
      [oldNumber, number] = [Number(line.match(/ -(\d+)/)?.[1]), Number(line.match(/ \+(\d+)/)?.[1])];
      if (texts.length > 0) add("@@", 0, false);
      continue;
    }
    const text = line.slice(width);
    if (line.startsWith(addedMark)) {
      if (open) replacements.set(open.end++, open);
      add(text, number++, true);
      continue;
    }
    if (!line.slice(0, width).includes("-")) {
      open = undefined;
      add(text, number++, false);
    } else if (width === 1) {
      open ??= { oldTexts: [], oldNumber, start: texts.length, end: texts.length };
      open.oldTexts.push(text);
    }
    old.push(text);
    oldNumber++;
  }
  let oldText: string | undefined;
  return { texts, numbers, added, replacements, oldText: () => (oldText ??= `${old.join("\n")}\n`) };
}
