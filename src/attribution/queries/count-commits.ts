/** The commits that an AI share is taken over: those that a branch, a tag or HEAD reaches, since recording began. */
import { allCommitsSince } from "../../git/installed/history.ts";
import { Ancestry } from "../candidates/ancestry.ts";
import { countLines } from "../notes/note.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";
import { type AttributedCommit, attributed } from "./log.ts";

export interface CountedCommit {
  at: number;
  /** Null if git cannot read it, and no note says. */
  added: number | null;
  recorded: boolean;
  credits: { assistant: string; model: string | null; ai_lines: number }[];
}

export async function countCommits(workspace: NotesWorkspace, since: number): Promise<CountedCommit[]> {
  const { git, config, unreadable } = workspace;
  const listed = await attributed(workspace, allCommitsSince(git, unreadable, since, config.settings.branchPrefix));
  // A rebase gives old work a new committer's date, and an amend gives new work an old author's date.
  const recent = listed.filter(({ authoredAt, ranges }) => authoredAt + 999 >= since || ranges.length > 0);
  return eachOnce(recent, new Ancestry(git, listed, since)).map(
    ({ id, authoredAt, addedLines, recorded, counted }) => ({
      at: authoredAt,
      added: addedLines || (unreadable.has(id) ? null : 0),
      recorded,
      credits: [...Map.groupBy(counted, ({ author }) => `${author.assistant}\n${author.model}`).values()].map((own) => {
        const { assistant = "", model = null } = own[0]?.author ?? {};
        return { assistant, model, ai_lines: countLines(own) };
      }),
    }),
  );
}

/**
 * Leaves out a commit if later ones on another line of history add most of its lines. It has then been squashed, rebased
 * or picked, and a branch still reaches the original. Only content can tell, since many tools do that without a hook.
 */
function eachOnce(commits: AttributedCommit[], ancestry: Ancestry): AttributedCommit[] {
  const owners = new Map<number, AttributedCommit>();
  const latestFirst = commits.toSorted((a, b) => b.committedAt - a.committedAt || b.addedLines - a.addedLines);
  return latestFirst.filter((commit) => {
    const lines: number[] = [];
    for (const file of commit.lineHashes) for (const line of file) if (line) lines.push(line);
    const repeated = lines.filter((line) => owners.has(line));
    const apart = new Map<AttributedCommit, boolean>();
    const isApart = (other: AttributedCommit) =>
      !ancestry.isAncestor(commit.id, other) && !ancestry.isAncestor(other.id, commit);
    const isElsewhere = (line: number) => apart.getOrInsertComputed(owners.get(line) as AttributedCommit, isApart);
    if (repeated.length * 2 > lines.length && repeated.filter(isElsewhere).length * 2 > lines.length) return false;
    for (const line of lines) owners.set(line, commit);
    return true;
  });
}
