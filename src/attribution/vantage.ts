import type { CommitHeader } from "../git/installed/history.ts";
import type { Ancestry } from "./ancestry.ts";
import { isAfter } from "./limits.ts";
import type { CreditableEdit } from "./match/source.ts";

/** One version of a commit's note, and how many lines it credits. */
export interface NoteVersion {
  commit: string;
  lines: number;
  /** The commit has been examined again since. */
  isOutdated: boolean;
}

/** How edits and other commits' notes look from one commit. */
export class Vantage {
  constructor(
    readonly commit: CommitHeader,
    /** Work from this stretch of time may be in the commit. */
    readonly start: number,
    readonly end: number,
    private readonly ancestry: Ancestry,
    private readonly mayPrecede: (edit: CreditableEdit) => boolean,
  ) {}

  isInTime(edit: CreditableEdit): boolean {
    return edit.commit_id === this.commit.id || (edit.at >= this.start && edit.at <= this.end && this.mayPrecede(edit));
  }

  isLate({ at }: { at: number }): boolean {
    return isAfter(at, this.commit.authoredAt);
  }

  relationTo({ commit, isOutdated }: NoteVersion): "none" | "ancestor" | "other" {
    if (isOutdated || commit === this.commit.id) return "none";
    return this.ancestry.isAncestor(commit, this.commit) ? "ancestor" : "other";
  }
}
