/** Streams what commits changed from one git process. White space is ignored, as it is by the `git blame` that we run. */
import { type GitProgram, withConfig } from "../git/program.ts";
import { Failure } from "../system/failure.ts";
import { asInput, streamGit, unquote } from "./git-output.ts";
import { keyOf, lineEnd, UNKNOWN } from "./match/lines.ts";
import type { FileChange, Replacement } from "./match/target.ts";

export interface FilePatch {
  path: string;
  from?: string;
  /** No parent has it. */
  isNew: boolean;
  addedLines: number;
  /** Most files have no evidence to be matched with, so their lines are not taken apart until they are needed. */
  change(): FileChange;
}

const DIFF = ["diff-tree", "--stdin", "--always", "--root", "-r", "--cc", "-M", "-w", "-U3", "--ignore-submodules"];

/** A larger file counts as binary. It is twice the largest edit that is kept. */
const SETTINGS = { "core.bigFileThreshold": "4m", "diff.suppressBlankEmpty": "false" };

/** Yields the files that each commit adds lines to, in the order asked. A merge adds those that no parent has. */
export async function* patchesOf(program: GitProgram, commits: string[]): AsyncGenerator<FilePatch[]> {
  let patch = "";
  let next = 0;
  for await (const piece of streamGit(withConfig(program, SETTINGS), DIFF, asInput(commits))) {
    let from = 0;
    for (let at = findLine(piece, commits[next], from); at >= 0; at = findLine(piece, commits[next], from)) {
      if (next++ > 0) yield filesOf(patch + piece.slice(from, at));
      [patch, from] = ["", lineEnd(piece, at)];
    }
    patch += piece.slice(from);
  }
  if (next < commits.length) throw new Failure(`git diff-tree could not read the commit ${commits[next]}`);
  if (next > 0) yield filesOf(patch);
}

/** Where a whole line begins in a text, or -1. */
function findLine(text: string, line: string | undefined, from: number): number {
  if (line === undefined) return -1;
  return from === 0 && text.startsWith(`${line}\n`) ? 0 : text.indexOf(`\n${line}\n`, from) + 1 || -1;
}

const filesOf = (patch: string): FilePatch[] => patch.split("\ndiff --").flatMap(parseFile);

function parseFile(text: string): FilePatch[] {
  const first = text.indexOf("\n@@") + 1;
  if (first === 0) return [];
  const header = text.slice(0, first).split("\n");
  const named = (prefix: string) => {
    const name = header.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    return name && unquote(name.replace(/\t$/, ""));
  };
  const path = named("+++ ")?.slice("b/".length);
  // Each line begins with one column for each parent, and a hunk's header with one `@` more than that.
  const mark = "+".repeat(text.indexOf(" ", first) - first - 1);
  const addedLines = countOf(`\n${mark}`, text, first);
  if (!path || addedLines === 0) return [];
  const from = named("rename from ");
  let change: FileChange | undefined;
  const read = () => (change ??= readHunks({ path, from }, text, first, mark));
  return [{ path, from, isNew: named("--- ") === "/dev/null", addedLines, change: read }];
}

function countOf(part: string, text: string, from: number): number {
  let count = 0;
  for (let at = text.indexOf(part, from); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

function readHunks(
  { path, from }: Pick<FilePatch, "path" | "from">,
  text: string,
  first: number,
  addedMark: string,
): FileChange {
  const width = addedMark.length;
  let oldText: string | undefined;
  const change: FileChange = {
    path,
    from,
    texts: [],
    keys: [],
    numbers: [],
    added: [],
    replacements: [],
    oldText: () => (oldText ??= oldSide(text.slice(first), addedMark)),
  };
  let oldNumber = 0;
  let number = 0;
  let open: Replacement | undefined;
  for (let start = first, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    const sign = width === 1 ? text[start] : signOf(text.slice(start, start + width), addedMark);
    if (sign === "@") {
      const header = text.slice(start, end);
      oldNumber = Number(header.match(/ -(\d+)/)?.[1]);
      number = Number(header.match(/ \+(\d+)/)?.[1]);
      if (start > first) addLine(change, "@@", UNKNOWN, 0, false);
    } else if (sign === "-" && width === 1) {
      if (!open) {
        open = { oldTexts: [], oldNumber, start: change.keys.length, end: change.keys.length };
        change.replacements.push(open);
      }
      open.oldTexts.push(text.slice(start + 1, end));
      oldNumber++;
    } else if (sign === "+" || sign === " ") {
      addLine(change, text.slice(start + width, end), keyOf(text, start + width, end), number++, sign === "+");
      if (sign === " ") {
        open = undefined;
        oldNumber++;
      } else if (open) open.end++;
    }
  }
  return change;
}

/** The one sign that a merge's columns come to. */
function signOf(columns: string, addedMark: string): string | undefined {
  if (columns === addedMark) return "+";
  if (!/^[ +-]/.test(columns)) return columns[0];
  return columns.includes("-") ? "-" : " ";
}

function addLine(change: FileChange, text: string, key: number, number: number, isAdded: boolean): void {
  change.texts.push(text);
  change.keys.push(key);
  change.numbers.push(number);
  change.added.push(isAdded);
}

function oldSide(hunks: string, addedMark: string): string {
  const lines = hunks.split("\n").filter((line) => /^[ +-]/.test(line) && !line.startsWith(addedMark));
  return `${lines.map((line) => line.slice(addedMark.length)).join("\n")}\n`;
}
