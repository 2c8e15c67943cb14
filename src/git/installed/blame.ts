import { messageOf } from "../../system/failure.ts";
import { splitLines } from "../../text/line-keys.ts";
import { type GitProgram, startGit, withEnv } from "../program.ts";
import { unquote, wholeLines } from "./output.ts";

/** A commit that some lines come from, and the path that the file had in it. */
export interface BlameOrigin {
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

/** `count` lines, numbered from `to` in the file, were numbered from `from` in the origin. */
type OnLines = (origin: BlameOrigin, from: number, to: number, count: number) => void;

const BLAME = ["blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"];

/** Reports lines as git finds them, looking through changes of white space. Of a file that git lacks, it reports none. */
export async function streamBlame(git: GitProgram, path: string, commit: string | undefined, onLines: OnLines) {
  const running = startGit(withEnv(git, { LC_ALL: "C" }), [...BLAME, ...(commit ? [commit] : []), "--", path]);
  const facts = new Map<string, Map<string, string>>();
  const origins = new Map<string, BlameOrigin>();
  let header: string[] | undefined;
  let known = new Map<string, string>();
  for await (const piece of wholeLines(running.child.stdout)) {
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
      onLines(origin, Number(from), Number(to), Number(count));
      header = undefined;
    }
  }
  await running.finished().catch((error) => {
    if (!/no such (path|ref)/.test(messageOf(error))) throw error;
  });
}

function originOf(id: string, facts: Map<string, string>): BlameOrigin {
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
