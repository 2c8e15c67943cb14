/** Blames a file by the patches that have gone by. `git blame` would read and compare all those versions again. */
import type { CommitHeader } from "./commits.ts";
import type { Evidence } from "./evidence.ts";
import { type BlamedLine, linesFrom, type Origin } from "./git-blame.ts";
import type { Replacement } from "./match/target.ts";
import type { Note } from "./notes/note.ts";
import type { FilePatch } from "./patches.ts";

/** The lines of a version from `start` and before `end` are new. Those after them were `shift` further down in the one before. */
interface Step {
  start: number;
  end: number;
  shift: number;
}

/** A file as one commit left it. */
interface Version {
  origin: Origin & { commit: string };
  /** In order. */
  steps: Step[];
  /** The versions that it may have been made from. Undefined if no earlier line has a credit. */
  earlier: Version[] | undefined;
}

/** Serves a batch of commits, which must be taken parents first. */
export class Lineage {
  /** By blob and path. A revert or a cherry-pick makes the same one again. */
  readonly #versions = new Map<string, Version[]>();

  constructor(private readonly evidence: Evidence) {}

  /** Call it before the note is added to the evidence. */
  record(commit: CommitHeader, files: FilePatch[], { ranges }: Note): void {
    const { id, parents, author, authoredAt, committedAt, subject } = commit;
    const credited = new Set(ranges.map((range) => range.path));
    for (const file of files.filter(({ blob }) => blob)) {
      const origin = { commit: id, path: file.path, author, authoredAt, committedAt, subject };
      // What a merge's patch says is not enough to go back by, so that is left as a gap.
      const version: Version = { origin, steps: [], earlier: [] };
      if (parents.length < 2) {
        const wasNoted = file.oldBlob && this.evidence.isNoted(file.from ?? file.path);
        version.earlier = wasNoted ? this.#before(file) : undefined;
        if (wasNoted || credited.has(file.path)) version.steps = file.change().replacements.map(stepOf);
      }
      const name = `${file.blob} ${file.path}`;
      this.#versions.set(name, [...(this.#versions.get(name) ?? []), version]);
    }
  }

  /**
   * The lines of a file's `text` before a commit, of which those that are older than any credit have no commit.
   * Undefined if only git can tell: past a merge of two changes, a change of name or of white space alone, a version
   * that two ancestors made, or the batch's start.
   */
  blameBefore(commit: CommitHeader, file: FilePatch, text: string): BlamedLine[] | undefined {
    const isAncestor = ({ origin }: Version) => this.evidence.ancestry.isAncestor(origin.commit, commit);
    const history: Version[] = [];
    for (let choices: Version[] | undefined = this.#before(file); choices; choices = history.at(-1)?.earlier) {
      const [version, rival] = choices.filter(isAncestor);
      if (!version || rival) return undefined;
      history.push(version);
    }
    const lines = linesFrom(file.from ?? file.path, text);
    let untraced = lines;
    for (const version of history) untraced = stepBack(untraced, version);
    return lines;
  }

  #before({ oldBlob, from, path }: FilePatch): Version[] {
    return this.#versions.get(`${oldBlob} ${from ?? path}`) ?? [];
  }
}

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
