import type { Checkout } from "../checkout.ts";
import { isTreePath } from "../names.ts";
import { fieldsOf, type GitProgram, gitFields, runGit } from "../program.ts";
import type { DirtyPath } from "../provider.ts";
import { isBeyondSymlink } from "../work-tree.ts";

export async function status(git: GitProgram): Promise<DirtyPath[]> {
  const flags = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
  const states = new Map<string, DirtyPath["state"]>();
  for (const entry of await gitFields(git, ["status", ...flags])) {
    const path = entry.slice(3);
    // A path that ends in a slash is a nested repository; one listed twice left the index but not the work tree.
    if (!path.endsWith("/")) states.set(path, states.has(path) ? "modified" : stateOf(entry.slice(0, 2)));
  }
  return Array.from(states, ([path, state]) => ({ path, state }));
}

function stateOf(code: string): DirtyPath["state"] {
  if (code === "??") return "untracked";
  if (/^(D |[^U]D)$/.test(code)) return "deleted";
  return /^(A[^A]| A|UA|DU)$/.test(code) ? "added" : "modified";
}

/** Past this many, listing the whole index is quicker than matching each, and fits any command line. */
const MAX_PATHSPECS = 50;

export function ignored(git: GitProgram, checkout: Checkout, paths: string[]): Set<string> {
  const asked = paths.filter((path) => isTreePath(path) && !isBeyondSymlink(checkout, path));
  if (!asked.length) return new Set();
  // check-ignore has no literal mode: `./` keeps a colon from being magic, and only the index is matched by pattern.
  const input = asked.map((path) => `./${path}\0`).join("");
  const output = runGit(git, ["check-ignore", "--no-index", "-z", "--stdin"], { input, accept: 1 });
  const found = new Set(fieldsOf(output).map((path) => path.slice(2)));
  if (!found.size) return found;
  const pathspecs = found.size > MAX_PATHSPECS ? [] : Array.from(found, (path) => `:(literal)${path}`);
  for (const path of fieldsOf(runGit(git, ["ls-files", "-z", "--", ...pathspecs]))) found.delete(path);
  return found;
}
