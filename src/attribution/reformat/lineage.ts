/** Blames a file by the patches that have gone by. `git blame` would read and compare all those versions again. */

import type { CommitHeader } from "../../git/installed/history.ts";
import type { FilePatch } from "../../git/installed/patches.ts";
import type { BlamedLine } from "../blame/blamed-lines.ts";
import { blameThrough, type PatchedVersion, stepOf } from "../blame/by-patches.ts";
import type { CandidateIndex } from "../candidates/candidate-index.ts";
import type { Note } from "../notes/note.ts";

/** What a file was before a commit. */
interface Link {
  /** Its path. */
  from: string;
  /** The versions that have its blob. Undefined if none of its lines has a credit. */
  earlier: Version[] | undefined;
  /** How many merges the batch had up to the commit. */
  merges: number;
}

type Version = PatchedVersion & Link;

/** Serves a batch of commits, which must be taken parents first. */
export class Lineage {
  /** By blob. A revert, a cherry-pick or a copy makes the same one again. */
  readonly #versions = new Map<string, Version[]>();
  #merges = 0;

  constructor(private readonly candidates: CandidateIndex) {}

  /** Call it before the note is added to the candidates. */
  record(commit: CommitHeader, files: FilePatch[], { ranges }: Note): void {
    const { id, parents, author, authoredAt, committedAt, subject } = commit;
    if (parents.length > 1) this.#merges++;
    const credited = new Set(ranges.map((range) => range.path));
    for (const file of files) {
      const { path, from = path, blob, oldBlob } = file;
      if (!blob) continue;
      const origin = { commit: id, path, author, authoredAt, committedAt, subject };
      // What a merge's patch says is not enough to go back by, so that is left as a gap.
      const version: Version = { origin, from, steps: [], earlier: [], merges: this.#merges };
      if (parents.length < 2) {
        const earlier = this.#withBlob(oldBlob);
        // A merge can rename a file unseen.
        const mayHaveCredits =
          oldBlob && (this.candidates.isNoted(from) || earlier.some((each) => each.origin.path !== from));
        version.earlier = mayHaveCredits ? [...earlier] : undefined;
        if (mayHaveCredits || credited.has(path)) version.steps = file.change().replacements.map(stepOf);
      }
      this.#versions.getOrInsert(blob, []).push(version);
    }
  }

  /**
   * The lines of a file's `text` before a commit, of which those that are older than any credit have no commit.
   * Undefined if only git can tell: past the batch's start, a change of name or of white space alone, or a merge of
   * two changes to the file.
   */
  blameBefore(commit: CommitHeader, file: FilePatch, text: string): BlamedLine[] | undefined {
    const isAncestor = ({ origin }: Version) => this.candidates.ancestry.isAncestor(origin.commit, commit);
    const path = file.from ?? file.path;
    const history: Version[] = [];
    let later: Link = { from: path, earlier: this.#withBlob(file.oldBlob), merges: this.#merges };
    while (later.earlier) {
      const version = sourceOf(later, later.earlier.filter(isAncestor));
      if (!version) return undefined;
      history.push(version);
      later = version;
    }
    return blameThrough(history, path, text);
  }

  #withBlob(blob = ""): Version[] {
    return this.#versions.get(blob) ?? [];
  }
}

/** Of two ancestors that made the same file, the later is the source only if no merge could have chosen the other. */
function sourceOf({ from, merges }: Link, ancestors: Version[]): Version | undefined {
  const latest = ancestors.at(-1);
  const isCertain = ancestors.length === 1 || latest?.merges === merges;
  return isCertain && ancestors.every(({ origin }) => origin.path === from) ? latest : undefined;
}
