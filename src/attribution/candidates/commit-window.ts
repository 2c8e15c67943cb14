import type { CommitHeader } from "../../git/installed/history.ts";
import type { CreditableEdit } from "../match/authored-passage.ts";
import { isAfter } from "../match/times.ts";
import type { Ancestry } from "./ancestry.ts";

/** One version of a commit's note, and how many lines it credits. */
export interface NoteVersion {
  commit: string;
  lines: number;
  /** The commit has been examined again since. */
  isOutdated: boolean;
}

/** Which edits and notes may have gone into one commit, by their time and ancestry. */
export class CommitWindow {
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
