/** What a report shows. All of its text is redacted. */
import type { Call, Edit } from "../model/call.ts";
import type { Change } from "../model/change.ts";
import type { Title } from "../model/intent.ts";

export type Step = { subagent?: boolean } & (
  | { type: "reply" | "thinking"; text: string }
  /** `input` is left out where the target or the edits say it all. */
  | ({ type: "call"; edits: Edit[]; input?: string; output?: string } & Omit<Call, "edits">)
);

export interface Turn {
  /** Absent for work that came before any recorded prompt. */
  prompt?: string;
  /** What stands for the turn in links. */
  intent?: Title;
  at?: number;
  /** Set where a report covers several sessions. */
  session?: string;
  /** Only the excerpt in a commit block or a note is known. */
  excerpted?: boolean;
  rewound?: boolean;
  steps: Step[];
  /** The files that it changed, named as the report's changes are. */
  paths: Set<string>;
}

export interface ReportCommit {
  id: string;
  subject: string;
  author: string;
  at: number;
  /** Absent where git is not installed, and where the commit was not recorded. */
  lines?: { added: number; ai: number };
  /** The assistants that its trailers name. */
  coAuthors: string[];
  turns: Turn[];
}

export interface Report {
  /** The session's id, or the range as it was typed. */
  name: string;
  title: string;
  /** The folder, branch, assistant and so on, in the order shown. */
  facts: string[];
  /** What a reader should know about gaps in it. */
  caveats: string[];
  changes: Change[];
  turns: Turn[];
  /** For a range, newest first. */
  commits?: ReportCommit[];
}
