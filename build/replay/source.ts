/** Reads a real history as the steps that it was made in. */

import { readTexts } from "../../src/git/installed/cat-file.ts";
import { runGit } from "../../src/git/program.ts";
import { unspaced } from "../../src/text/same-line.ts";
import type { Bench } from "../bench/harness.ts";

/** One changed stretch of a file, with the file as it was before and after. Those above it are changed in both. */
export interface Hunk {
  path: string;
  before: string;
  after: string;
  /** The lines that are new in more than their white space. */
  added: string[];
}

export interface Step {
  tree: string;
  hunks: Hunk[];
}

/** Changes that are no further apart than this are made by one edit. */
const GAP = 2;
const MAX_CHARACTERS = 500_000;

/** The last commits on the first-parent line of HEAD, oldest first. The first is the start, and has no hunks. */
export function readSteps(bench: Bench, root: string, count: number): Step[] {
  const git = { path: Bun.which("git") ?? "git", cwd: root, env: bench.env };
  const log = [
    "log",
    "--first-parent",
    "--reverse",
    `-${count + 1}`,
    "--format=%x01%T",
    "--raw",
    "--no-abbrev",
    "-z",
    "-M",
  ];
  const [, ...commits] = runGit(git, log).toString().split("\x01");
  return commits.map((commit, index) => {
    const changed = [...commit.matchAll(/:\d+ 100\d+ (\w+) (\w+) (?:[AM]|R\d+\0[^\0]+)\0([^\0]+)/g)];
    const files = index > 0 ? changed : [];
    const texts = readTexts(
      git,
      files.flatMap(([, old = "", now = ""]): [string, string][] => [
        [old, old],
        [now, now],
      ]),
    );
    const hunks = files.flatMap(([, old = "", now = "", path = ""]) => hunksOf(path, texts.get(old), texts.get(now)));
    return { tree: commit.slice(0, commit.indexOf("\0")), hunks };
  });
}

function hunksOf(path: string, before = "", after = ""): Hunk[] {
  if (after.length > MAX_CHARACTERS || after.includes("\0")) return [];
  const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [old, now] = [linesOf(before), linesOf(after)];
  const hunks: Hunk[] = [];
  let [oldAt, at, start] = [0, 0, { oldAt: 0, at: 0 }];
  const close = () => {
    const [removed, lines] = [old.slice(start.oldAt, oldAt), now.slice(start.at, at)];
    if (removed.join("") === lines.join("")) return;
    const known = new Set(removed.map(unspaced));
    const added = lines.filter((line) => !known.has(unspaced(line)));
    const text = now.slice(0, at).join("") + old.slice(oldAt).join("");
    hunks.push({ path, before: hunks.at(-1)?.after ?? before, after: text, added });
  };
  for (const part of Bun.diff.arrays(old, now)) {
    const isGap = !part.added && !part.removed && part.count > GAP;
    if (isGap) close();
    if (!part.added) oldAt += part.count;
    if (!part.removed) at += part.count;
    if (isGap) start = { oldAt, at };
  }
  close();
  return hunks;
}
