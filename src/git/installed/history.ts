/** Questions about commits that only the installed git is asked. */

import { Failure } from "../../system/failure.ts";
import { printable } from "../../text/inert.ts";
import { isPlainName } from "../names.ts";
import { fieldsOf, type GitProgram, gitLine, runGit, tryGit } from "../program.ts";
import { asInput, outputLines } from "./output.ts";

export interface CommitHeader {
  id: string;
  parents: string[];
  authoredAt: number;
  committedAt: number;
  author: string;
  subject: string;
}

/** Missing commits are passed over. */
const revList = (git: GitProgram, args: string[], revisions: string[]): Buffer =>
  runGit(git, ["rev-list", "--ignore-missing", ...args, "--stdin"], { input: asInput(revisions) });

const FORMAT = ["--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%an%x00%s"];

function parseHeaders(output: Buffer): CommitHeader[] {
  return outputLines(output).flatMap((line) => {
    const [, id, parents, authored, committed, author = "", subject = ""] = line.split("\0");
    if (!id) return [];
    const times = { authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000 };
    const words = { author: printable(author), subject: printable(subject) };
    return { id, parents: parents ? parents.split(" ") : [], ...times, ...words };
  });
}

/** Children come before their parents. */
const listCommits = (git: GitProgram, args: string[], revisions: string[]): CommitHeader[] =>
  parseHeaders(revList(git, [...FORMAT, "--date-order", ...args], revisions));

/** Those of some commits that this clone has, latest first. */
export function describeCommits(git: GitProgram, ids: string[]): CommitHeader[] {
  if (ids.length === 0) return [];
  const commits = parseHeaders(revList(git, [...FORMAT, "--no-walk"], ids));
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

const sinceOption = (at: number): string => `--max-age=${Math.max(0, Math.floor(at / 1000))}`;

/** The commits of a range that a user named, as `git log` reads it: one revision stands for all its history. */
export function commitsInRange(git: GitProgram, range: string | undefined, limit?: number): CommitHeader[] {
  const count = limit === undefined ? [] : [`--max-count=${limit}`];
  if (range === undefined) return listCommits(git, count, ["HEAD"]);
  const listed = isPlainName(range)
    ? tryGit(git, ["rev-list", ...FORMAT, "--date-order", ...count, range, "--"])
    : undefined;
  if (listed?.success) return parseHeaders(listed.stdout);
  throw new Failure(`${JSON.stringify(range)} names no commits in this repository`, {
    hint: "Give a branch, a tag, a commit, or a range such as main..HEAD.",
  });
}

export const recentCommits = (git: GitProgram, tips: string[], since: number, limit: number): CommitHeader[] =>
  listCommits(git, [sinceOption(since), `--max-count=${limit}`], tips);

const ALL_TIPS = ["--branches", "--remotes", "--tags"];

/** Those of HEAD and of every tag and branch, but for local branches with a prefix. */
export const allCommitsSince = (git: GitProgram, since: number, exceptPrefix: string): CommitHeader[] =>
  listCommits(git, [sinceOption(since), `--exclude=${exceptPrefix}*`, ...ALL_TIPS], ["HEAD"]);

/** The latest commits of HEAD, tags and branches that change any of some paths. */
export const commitsChanging = (git: GitProgram, paths: string[], limit: number): CommitHeader[] =>
  listCommits(
    git,
    ["--no-merges", `--max-count=${limit}`, ...ALL_TIPS],
    ["HEAD", "--", ...paths.map((path) => `:(literal)${path}`)],
  );

/** Changes whenever a tip moves or a shallow clone is completed. */
export const digestOfTips = (git: GitProgram): string =>
  Bun.hash(tryGit(git, ["rev-parse", "--is-shallow-repository", ...ALL_TIPS, "HEAD"]).stdout).toString(36);

/** The parents of each commit that some tips reach, back to a time. */
export function parentsSince(git: GitProgram, tips: string[], since: number): Map<string, string[]> {
  const rows = outputLines(revList(git, ["--parents", sinceOption(since)], tips)).map((line) => line.split(" "));
  return new Map(rows.map(([id = "", ...parents]) => [id, parents]));
}

/** Those of some commits, and of their ancestors, that none of `tips` reaches. */
export const unreachedCommits = (git: GitProgram, commits: string[], tips: string[]): Set<string> =>
  new Set(commits.length ? outputLines(revList(git, [], [...commits, ...tips.map((tip) => `^${tip}`)])) : []);

/** Whether a descendant of a commit adds some text to a file, or takes it out. */
export function changesLater(git: GitProgram, commit: string, path: string, text: string): boolean {
  const descendants = ["--ancestry-path", `^${commit}`, "--branches", "--remotes", "HEAD"];
  const search = ["log", "-1", "--format=%H", "--no-textconv", `-S${text.match(/^[^\0]{0,200}/)}`, ...descendants];
  return Boolean(gitLine(git, [...search, "--", `:(literal)${path}`]));
}

/** Each commit whose message holds some text, as its id, a space and the message. */
export const messagesWith = (git: GitProgram, text: string, since: number): string[] =>
  fieldsOf(tryGit(git, ["log", "--all", sinceOption(since), "-z", "--format=%H %B", "-F", `--grep=${text}`]).stdout);

/** The paths that are tracked now, or that a commit has changed since a time. */
export function pathsSince(git: GitProgram, since: number): Set<string> {
  const log = [
    "log",
    "--exclude=refs/notes/*",
    "--all",
    "--format=",
    "--name-only",
    "--no-renames",
    sinceOption(since),
  ];
  return new Set([log, ["ls-files"]].flatMap((args) => fieldsOf(runGit(git, [...args, "-z"]))).filter(Boolean));
}
