/** Blames a file by the patches that have gone by. `git blame` would read and compare all those versions again. */
import type { CommitHeader } from "./commits.ts";
import type { Evidence } from "./evidence.ts";
import { type BlamedLine, linesFrom, type Origin } from "./git-blame.ts";
import type { Replacement } from "./match/target.ts";
import type { Note } from "./notes/note.ts";
import type { FilePatch } from "./patches.ts";

/** Lines `start` to `end` of a version are new, and those after them were `shift` further down in the one before. */
interface Step {
  start: number;
  end: number;
  shift: number;
}

/** A file as one commit left it. */
interface Version {
  origin: Origin & { commit: string };
  /** In order. `end` is left out. */
  steps: Step[];
  /** The versions that it may have been made from. Undefined if no earlier line can have a credit. */
  earlier: Version[] | undefined;
}

/** Serves a batch of commits, which must be taken parents first. */
export class Lineage {
  /** By blob and path. A revert or a cherry-pick makes the same one again. */
  readonly #versions = new Map<string, Version[]>();
  /** Those in which no line has a credit. */
  readonly #uncredited = new Set<string>();

  constructor(private readonly evidence: Evidence) {}

  /** Call it before the note is added to the evidence. */
  record(commit: CommitHeader, files: FilePatch[], { ranges }: Note): void {
    if (commit.parents.length > 1) return;
    const { id, author, authoredAt, committedAt, subject } = commit;
    const credited = new Set(ranges.map((range) => range.path));
    for (const file of files.filter(({ blob }) => blob)) {
      const [oldName, name] = [oldNameOf(file), `${file.blob} ${file.path}`];
      if (!file.oldBlob || !this.evidence.isNoted(file.from ?? file.path)) this.#uncredited.add(oldName);
      const earlier = this.#uncredited.has(oldName) ? undefined : (this.#versions.get(oldName) ?? []);
      if (earlier || credited.has(file.path)) {
        const origin = { commit: id, path: file.path, author, authoredAt, committedAt, subject };
        const version = { origin, steps: file.change().replacements.map(stepOf), earlier };
        this.#versions.set(name, [...(this.#versions.get(name) ?? []), version]);
        this.#uncredited.delete(name);
      } else this.#uncredited.add(name);
    }
  }

  /**
   * The lines of a file's `text` before a commit, of which those that are older than any credit have no commit. Undefined
   * if its history has a gap: a merge of two changes, a change of name or white space alone, or the batch's start.
   */
  blameBefore(commit: CommitHeader, file: FilePatch, text: string): BlamedLine[] | undefined {
    const history = this.#uncredited.has(oldNameOf(file)) ? [] : this.#historyBefore(commit, file);
    if (!history) return undefined;
    const lines = linesFrom(file.from ?? file.path, text);
    let untraced = lines;
    for (const version of history) untraced = stepBack(untraced, version);
    return lines;
  }

  /** Latest first. */
  #historyBefore(commit: CommitHeader, file: FilePatch): Version[] | undefined {
    const history: Version[] = [];
    for (let choices: Version[] | undefined = this.#versions.get(oldNameOf(file)) ?? []; choices; ) {
      const version: Version | undefined = choices.findLast(({ origin }) =>
        this.evidence.isAncestor(origin.commit, commit),
      );
      if (!version) return undefined;
      history.push(version);
      choices = version.earlier;
    }
    return history;
  }
}

const oldNameOf = ({ oldBlob, from, path }: FilePatch): string => `${oldBlob} ${from ?? path}`;

function stepOf({ number, start, end, oldNumber, oldTexts }: Replacement): Step {
  const next = number + end - start;
  return { start: number, end: next, shift: oldNumber + oldTexts.length - next };
}

/** Gives a version the lines that are new in it. Returns the others, numbered as they were before it. */
function stepBack(lines: BlamedLine[], { origin, steps }: Version): BlamedLine[] {
  const older: BlamedLine[] = [];
  let [next, shift] = [0, 0];
  for (const line of lines) {
    for (let step = steps[next]; step && step.end <= line.number; step = steps[++next]) shift = step.shift;
    if (line.number >= (steps[next]?.start ?? Infinity)) line.origin = origin;
    else {
      line.number += shift;
      older.push(line);
    }
  }
  return older;
}
