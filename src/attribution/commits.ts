/** Lists commits. Only plumbing is used, so that no user's setting changes the output. */
import { isPlainName } from "../git/names.ts";
import { type GitProgram, runGit, tryGit } from "../git/program.ts";
import { Failure } from "../system/failure.ts";
import { printable } from "../text/inert.ts";
import { asInput, outputLines } from "./git-output.ts";

export interface CommitHeader {
  id: string;
  parents: string[];
  authoredAt: number;
  committedAt: number;
  author: string;
  subject: string;
}

const LIST = ["rev-list", "--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%an%x00%s"];

function parseHeaders(output: Buffer): CommitHeader[] {
  return outputLines(output).flatMap((line) => {
    const [, id, parents, authored, committed, author = "", subject = ""] = line.split("\0");
    if (!id) return [];
    const times = { authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000 };
    const words = { author: printable(author), subject: printable(subject) };
    return { id, parents: parents ? parents.split(" ") : [], ...times, ...words };
  });
}

/** What `git rev-list` lists for these arguments, children before their parents. Missing commits are passed over. */
export const listCommits = (git: GitProgram, args: string[], revisions: string[] = []): CommitHeader[] =>
  parseHeaders(
    runGit(git, [...LIST, "--ignore-missing", "--date-order", ...args, "--stdin"], { input: asInput(revisions) }),
  );

/** Those of some commits that this clone has, latest first. */
export function describeCommits(git: GitProgram, ids: string[]): CommitHeader[] {
  if (ids.length === 0) return [];
  const commits = parseHeaders(
    runGit(git, [...LIST, "--ignore-missing", "--no-walk", "--stdin"], { input: asInput(ids) }),
  );
  // A rebase makes many commits in one second, which git then lists in no particular order.
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const depths = new Map<string, number>();
  for (const commit of commits) {
    const chain: string[] = [];
    let id = commit.id;
    for (; byId.has(id) && !depths.has(id); id = byId.get(id)?.parents[0] ?? "") chain.push(id);
    for (const [index, each] of chain.reverse().entries()) depths.set(each, (depths.get(id) ?? 0) + index + 1);
  }
  return commits.sort((a, b) => b.committedAt - a.committedAt || (depths.get(b.id) ?? 0) - (depths.get(a.id) ?? 0));
}

export const sinceOption = (at: number): string => `--max-age=${Math.max(0, Math.floor(at / 1000))}`;

/** The commits of a range that a user named, as `git log` reads it: one revision stands for all its history. */
export function commitsInRange(git: GitProgram, range: string | undefined, limit?: number): CommitHeader[] {
  const count = limit === undefined ? [] : [`--max-count=${limit}`];
  if (range === undefined) return listCommits(git, count, ["HEAD"]);
  const listed = isPlainName(range) ? tryGit(git, [...LIST, "--date-order", ...count, range, "--"]) : undefined;
  if (listed?.success) return parseHeaders(listed.stdout);
  throw new Failure(`${JSON.stringify(range)} names no commits in this repository`, {
    hint: "Give a branch, a tag, a commit, or a range such as main..HEAD.",
  });
}
