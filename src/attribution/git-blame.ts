import { isAbsolute, join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { type GitProgram, tryGit } from "../git/program.ts";
import { readWorkFile, statWorkPath } from "../git/work-tree.ts";
import { Failure } from "../system/failure.ts";
import { decode, pathWithin, realPath } from "../system/files.ts";
import { splitLines } from "./match/lines.ts";
import { unquote } from "./patches.ts";

/** A commit that some lines come from, and the path that the file had in it. */
export interface Origin {
  /** Null for lines that are not committed. */
  commit: string | null;
  path: string;
  author: string;
  authoredAt: number;
  committedAt: number;
  subject: string;
  /** The commit and path of the version before. */
  previous?: [string, string];
}

export interface BlamedLine {
  text: string;
  origin: Origin;
  /** Its number in the origin's version of the file. */
  number: number;
}

/** A user's path, absolute or relative to the root, as git names it. */
export function pathInCheckout(checkout: Checkout, given: string): string {
  const path = pathWithin(checkout.root, realPath(isAbsolute(given) ? given : join(checkout.root, given)));
  if (path === undefined) throw new Failure(`${given} is outside the repository ${checkout.root}`);
  const stats = path === "" ? undefined : statWorkPath(checkout, path);
  if (stats?.isFile()) return path;
  throw new Failure(stats || path === "" ? `${given} is not a file` : `There is no file ${path} in ${checkout.root}`, {
    hint: "Name a file in the work tree.",
  });
}

/** The work tree's version of a file, line by line. Changes of white space alone are looked through. */
export function gitBlame(git: GitProgram, checkout: Checkout, path: string): BlamedLine[] {
  const bytes = readWorkFile(checkout, path, Infinity) ?? new Uint8Array();
  if (bytes.subarray(0, 8000).includes(0)) throw new Failure(`${path} is a binary file, which has no lines`);
  const args = ["blame", "--incremental", "-w", "--no-textconv", "--encoding=UTF-8", "--", path];
  const { success, stdout, stderr } = tryGit(git, args, { env: { LC_ALL: "C" } });
  const complaint = stderr.toString().trim();
  if (!success && !/no such (path|ref)/.test(complaint)) throw new Failure(`git blame failed: ${complaint}`);

  const untracked = { commit: null, path, author: "", authoredAt: 0, committedAt: 0, subject: "" };
  const lines = splitLines(decode(bytes)).map(
    (text, index): BlamedLine => ({ text: text.replace(/\r$/, ""), origin: untracked, number: index + 1 }),
  );
  const facts = new Map<string, Map<string, string>>();
  const origins = new Map<string, Origin>();
  let header: string[] | undefined;
  for (const row of splitLines(stdout.toString())) {
    const isHeader = !header;
    header ??= row.split(" ");
    const [id = "", from, to, count] = header;
    const known = facts.getOrInsertComputed(id, () => new Map());
    const space = row.indexOf(" ");
    if (!isHeader) known.set(row.slice(0, space), row.slice(space + 1));
    if (!row.startsWith("filename ")) continue;
    const origin = origins.getOrInsertComputed(`${id} ${row}`, () => originOf(id, known));
    for (let offset = 0; offset < Number(count); offset++) {
      const line = lines[Number(to) - 1 + offset];
      if (line) Object.assign(line, { origin, number: Number(from) + offset });
    }
    header = undefined;
  }
  return lines;
}

function originOf(id: string, facts: Map<string, string>): Origin {
  const [, commit, path] = facts.get("previous")?.match(/^(\w+) (.*)/s) ?? [];
  return {
    commit: /^0+$/.test(id) ? null : id,
    path: unquote(facts.get("filename") ?? ""),
    author: facts.get("author") ?? "",
    authoredAt: Number(facts.get("author-time")) * 1000,
    committedAt: Number(facts.get("committer-time")) * 1000,
    subject: facts.get("summary") ?? "",
    previous: commit && path ? [commit, unquote(path)] : undefined,
  };
}
