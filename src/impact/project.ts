/** The repository on each side of a diff, for the judgements that one file cannot settle. */
import { posix } from "node:path";
import type { FileDiff } from "../model/change.ts";

/** The text of a file that the diff leaves alone. Null means that it will be read for the next attempt. */
export type ReadFile = (path: string) => string | undefined | null;

export interface Tree {
  text(path: string): string | undefined;
  isAwaited(path: string): boolean;
}

export interface Project {
  diffs: FileDiff[];
  before: Tree;
  after: Tree;
}

/** The paths that we ask for come from the repository's files, and must not lead out of it. */
const isInside = (path: string): boolean => !/^\/|(?:^|\/)\.(?:\.|git)(?:\/|$)|[\p{Cc}\\]/u.test(path);

export const plain = (text: string): string => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");

export function projectOf(diffs: FileDiff[], read: ReadFile): Project {
  const [before, after] = [new Map<string, string | null>(), new Map<string, string | null>()];
  const whole = diffs.filter(({ partial }) => !partial);
  for (const { path, from } of whole) {
    before.set(path, null);
    after.set(from ?? path, null);
  }
  for (const diff of whole) {
    before.set(diff.from ?? diff.path, diff.before);
    after.set(diff.path, diff.after);
  }
  const tree = (changed: typeof before): Tree => ({
    text: (path) => (changed.has(path) ? changed.get(path) : isInside(path) ? read(path) : undefined) ?? undefined,
    isAwaited: (path) => !changed.has(path) && isInside(path) && read(path) === null,
  });
  return { diffs, before: tree(before), after: tree(after) };
}

/** With its slash, or empty for the root. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** The folders that hold a file, nearest first. */
export const foldersOf = (path: string): string[] =>
  path ? [folderOf(path), ...foldersOf(folderOf(path).slice(0, -1))] : [];

export const joined = (...parts: string[]): string => posix.join(...parts).replace(/^\.(?:\/|$)|\/$/g, "");

export const firstThere = (tree: Tree, paths: string[]): string | undefined =>
  paths.find((path) => tree.text(path) !== undefined);

/** What a module is imported as. A Go package is its folder. */
export const importPath = (path: string): string =>
  path.replace(/(?:^|\/)[^/]+\.go$|(?:\/(?:index|__init__|mod))?\.\w+$/, "");

/** Folders of a project's own tools and sites, which it does not ship. Inside a source folder, these are names like any other. */
export const isTooling = (path: string): boolean =>
  /^(?:(?:packages|crates|libs|apps)\/[^/]+\/)?(?:\.[\w-]+|scripts?|tools?|tooling|hack|bin|build|xtask|docs?|website|site|fuzz)\/|^(?:noxfile|tasks|fabfile|manage)\.py$/.test(
    path,
  );
