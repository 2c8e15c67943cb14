import type { Checkout } from "../../git/checkout.ts";
import { type CommitHeader, commitsInRange } from "../../git/installed/history.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { examine } from "../examine/examine.ts";
import { examinedRow, needsExamining } from "../examine/examined.ts";
import { authorId, countLines, type Range } from "../notes/note.ts";
import { type NotesWorkspace, openNotes } from "../notes-workspace.ts";
import { excerptOf } from "./credit.ts";

interface LoggedSession {
  session_id: string;
  assistant: string;
  model: string | null;
  ai_lines: number;
  /** Excerpts of those that wrote lines, in the order they were given. */
  prompts: string[];
}

export interface LoggedCommit {
  commit: string;
  subject: string;
  author: string;
  authored_at: string;
  added_lines: number;
  ai_lines: number;
  /** The one with most lines first. */
  sessions: LoggedSession[];
}

export interface Selection {
  /** As `git log` takes it; by default the history of HEAD. */
  range?: string;
  limit?: number;
}

/** The commits of a range, newest first, each with its ranges. Those that nothing has looked at yet are examined. */
export async function attributedCommits(workspace: NotesWorkspace, { range, limit }: Selection) {
  const { git, notebook } = workspace;
  const commits = commitsInRange(git, range, limit);
  const due = commits.filter(({ id }) => needsExamining(workspace, id));
  await examine(workspace, due);
  const notes = notebook.read(commits.map((commit) => commit.id));
  return commits.map((commit): CommitHeader & { addedLines: number; ranges: Range[] } => {
    const note = notes.get(commit.id);
    const addedLines = note?.addedLines ?? examinedRow(workspace, commit.id)?.added_lines ?? 0;
    return { ...commit, addedLines, ranges: note?.ranges ?? [] };
  });
}

export async function lineLog(
  runtime: Runtime,
  checkout: Checkout,
  selection: Selection = {},
): Promise<{ commits: LoggedCommit[] }> {
  const sessionOf = ([session, ranges]: [string, Range[]]): LoggedSession => {
    const authors = [...new Map(ranges.map(({ author }) => [authorId(author), author])).values()];
    authors.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
    const { assistant = "", model = null } = authors.at(-1) ?? {};
    const prompts = authors.flatMap((author) => excerptOf(runtime.store, author) ?? []);
    return { session_id: session, assistant, model, ai_lines: countLines(ranges), prompts };
  };
  const commits = await attributedCommits(openNotes(runtime, checkout), selection);
  return {
    commits: commits.map(({ id, subject, author, authoredAt, addedLines, ranges }) => ({
      commit: id,
      subject,
      author,
      authored_at: new Date(authoredAt).toISOString(),
      added_lines: addedLines,
      ai_lines: countLines(ranges),
      sessions: [...Map.groupBy(ranges, (range) => range.author.session)]
        .map(sessionOf)
        .sort((a, b) => b.ai_lines - a.ai_lines),
    })),
  };
}
