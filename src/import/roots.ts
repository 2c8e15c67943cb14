/** Works out which folders of other times and machines were checkouts of a repository, from the paths edited in them. */
import { inside } from "./paths.ts";

export interface Clues {
  /** The absolute paths of edited files. */
  paths: string[];
  /** The folders that sessions began in. */
  cwds: string[];
  /** Every path that the repository has had, in lower case. */
  known: Set<string>;
  /** Folders that are certainly checkouts of it. */
  certain: string[];
  /** Whether the files edited under a folder hold the same lines as the repository's. */
  proves(root: string): boolean;
  /** Nothing says that the sessions belong to the repository, so a folder outside `certain` needs that proof. */
  doubtful: boolean;
}

const HOME_OR_ABOVE = /^(.:)?(\/(home|Users)(\/[^/]+)?|\/root)?$/i;

/** Each folder that holds a path, from the outermost, which is `""` for a relative path. */
function foldersOf(path: string): string[] {
  const folders = inside("", path) === undefined ? [] : [""];
  for (let slash = path.indexOf("/", 1); slash > 0; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

export const knownForm = (path: string): string => path.normalize().toLowerCase();

/** Returns a function that gives the checkout that a path or a folder lay in, or undefined if it lay in none. */
export function findRoots(clues: Clues): (path: string) => string | undefined {
  const { paths, known, certain, proves, doubtful } = clues;
  const cwds = new Set(clues.cwds);
  const aroundCwds = new Set(clues.cwds.flatMap((cwd) => [...foldersOf(cwd), cwd]));
  const knownFolders = new Set([...known].flatMap(foldersOf));
  const isKnown = (root: string, path: string) => known.has(knownForm(inside(root, path) ?? ""));

  // `/src/app/README.md` could be `README.md` or `app/README.md`. The root that explains the most files wins.
  const readings = paths.map((path) => ({ path, roots: foldersOf(path).filter((root) => isKnown(root, path)) }));
  const support = Map.groupBy(
    readings.flatMap(({ roots }) => roots),
    (root) => root,
  );
  const votes = (root: string) => support.get(root)?.length ?? 0;
  const chosen = Map.groupBy(
    readings.filter(({ roots }) => roots.length),
    ({ roots }) => roots.reduce((best, root) => (votes(root) > votes(best) ? root : best)),
  );

  const roots = new Set(certain);
  const rootOf = (path: string) => [...foldersOf(path), path].findLast((folder) => roots.has(folder));

  function isCheckout(root: string, files: { path: string }[]): boolean {
    const outer = rootOf(root);
    const rest = outer === undefined ? undefined : knownForm(inside(outer, root) ?? "");
    if (rest !== undefined) {
      if (knownFolders.has(rest)) return false;
      if (/(^|\/)[^/]*(worktree|trees\/)/.test(rest) || (cwds.has(root) && !doubtful)) return true;
      // Below one of the repository's own folders, it is more likely an example or a package that never got committed.
      if (knownFolders.has(rest.split("/")[0] ?? "")) return proves(root);
    } else if (doubtful || (HOME_OR_ABOVE.test(root) && !cwds.has(root))) return proves(root);
    // Any folder may have a README.md.
    return aroundCwds.has(root) || files.some(({ path }) => inside(root, path)?.includes("/")) || proves(root);
  }

  for (const [root, files] of [...chosen].sort(([a], [b]) => a.length - b.length)) {
    if (!roots.has(root) && isCheckout(root, files)) roots.add(root);
  }
  if (!doubtful) {
    // None of these sessions' files was ever committed, so the best guess is that they ran at the root.
    const aboveRoots = new Set([...roots].flatMap(foldersOf));
    for (const cwd of [...cwds].sort((a, b) => a.length - b.length)) {
      if (rootOf(cwd) === undefined && !aboveRoots.has(cwd) && !HOME_OR_ABOVE.test(cwd)) roots.add(cwd);
    }
  }
  return rootOf;
}
