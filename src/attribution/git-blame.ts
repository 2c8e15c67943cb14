import { isAbsolute, join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { type GitProgram, startGit, withEnv } from "../git/program.ts";
import { readWorkFile, statWorkPath } from "../git/work-tree.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { decode, pathWithin, realPath } from "../system/files.ts";
import { keyOf, lineEnd, splitLines } from "../text/line-keys.ts";
import { unquote, wholeLines } from "./git-output.ts";
import type { Range } from "./notes/note.ts";
import { type Site, siteOf } from "./site.ts";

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
  key: number;
  origin: Origin;
  /** Its number in the origin's version of the file. */
  number: number;
  /** What credits it, once notes have been read. */
  range: Range | undefined;
}

/** A user's path, absolute or relative to the root, as git names it. */
function pathInCheckout(checkout: Checkout, given: string): string {
  const path = pathWithin(checkout.root, realPath(isAbsolute(given) ? given : join(checkout.root, given)));
  if (path === undefined) throw new Failure(`${given} is outside the repository ${checkout.root}`);
  const stats = path === "" ? undefined : statWorkPath(checkout, path);
  if (stats?.isFile()) return path;
  throw new Failure(stats || path === "" ? `${given} is not a file` : `There is no file ${path} in ${checkout.root}`, {
    hint: "Name a file in the work tree.",
  });
}

export interface Uncommitted {
  origin: Origin;
  /** The last commit that has left lines in the file. */
  latest?: Origin;
}

/** A run of `git blame`, which fills in the origins of `lines` while other work goes on. */
export interface Blaming {
  lines: BlamedLine[];
  /** Git reports the lines that are not committed first. This settles as soon as they are all known. */
  uncommitted: Promise<Uncommitted | undefined>;
  finished: Promise<void>;
}

export type FileBlaming = Blaming & Site & { path: string };

/** Starts on a file in the work tree, named absolutely or from the root. It needs no store, so call it before opening one. */
export function startBlame(context: Context, checkout: Checkout, file: string): FileBlaming {
  const path = pathInCheckout(checkout, file);
  const bytes = readWorkFile(checkout, path, Infinity) ?? new Uint8Array();
  if (bytes.subarray(0, 8000).includes(0)) throw new Failure(`${path} is a binary file, which has no lines`);
  const site = siteOf(context, checkout);
  return { ...site, path, ...gitBlame(site.git, path, decode(bytes)) };
}

/** A file's lines, before any of them is traced to a commit. */
export function linesFrom(path: string, text: string): BlamedLine[] {
  const origin = { commit: null, path, author: "", authoredAt: 0, committedAt: 0, subject: "" };
  const lines: BlamedLine[] = [];
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    const line = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    lines.push({ text: line, key: keyOf(text, start, end), origin, number: lines.length + 1, range: undefined });
  }
  return lines;
}

const BLAME = ["blame", "--incremental", "-w", "--no-textconv", "--encoding=UTF-8"];

/** `text` is the file as `commit` has it, or else as the work tree does. Changes of white space alone are looked through. */
export function gitBlame(git: GitProgram, path: string, text: string, commit?: string): Blaming {
  const args = [...BLAME, ...(commit ? [commit] : []), "--", path];
  const running = startGit(withEnv(git, { LC_ALL: "C" }), args);
  const lines = linesFrom(path, text);
  const uncommitted = Promise.withResolvers<Uncommitted | undefined>();
  const finished = readOrigins(wholeLines(running.stdout), lines, uncommitted.resolve)
    .then(running.finished)
    .catch((error) => {
      if (!/no such (path|ref)/.test(messageOf(error))) throw error;
    });
  // Whoever awaits `finished` hears of a failure, which may be a while after it.
  finished.then(
    () => uncommitted.resolve(lines[0] && { origin: lines[0].origin }),
    () => uncommitted.resolve(undefined),
  );
  return { lines, uncommitted: uncommitted.promise, finished };
}

export async function blamedLines(...args: Parameters<typeof gitBlame>): Promise<BlamedLine[]> {
  const { lines, finished } = gitBlame(...args);
  await finished;
  return lines;
}

/** `onCommitted` is called whenever git reports a commit. */
async function readOrigins(
  output: AsyncIterable<Buffer>,
  lines: BlamedLine[],
  onCommitted: (uncommitted?: Uncommitted) => void,
) {
  const facts = new Map<string, Map<string, string>>();
  const origins = new Map<string, Origin>();
  let header: string[] | undefined;
  let known = new Map<string, string>();
  let uncommitted: Origin | undefined;
  for await (const piece of output) {
    for (const row of splitLines(piece.toString())) {
      if (!header) {
        header = row.split(" ");
        known = facts.getOrInsertComputed(header[0] ?? "", () => new Map());
        continue;
      }
      const space = row.indexOf(" ");
      known.set(row.slice(0, space), row.slice(space + 1));
      if (!row.startsWith("filename ")) continue;
      const [id = "", from, to, count] = header;
      const origin = origins.getOrInsertComputed(`${id} ${row}`, () => originOf(id, known));
      for (const [offset, line] of lines.slice(Number(to) - 1, Number(to) - 1 + Number(count)).entries()) {
        line.origin = origin;
        line.number = Number(from) + offset;
      }
      if (origin.commit) onCommitted(uncommitted && { origin: uncommitted, latest: origin });
      else uncommitted = origin;
      header = undefined;
    }
  }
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
