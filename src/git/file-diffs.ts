import type { FileDiff } from "../model/change.ts";
import type { Checkout } from "./checkout.ts";
import { type GitProvider, TOO_LARGE, type TreeChange } from "./provider.ts";
import { MAX_TEXT_BYTES, readWorkFile, statWorkPath } from "./work-tree.ts";

export { readWorkFile };

type Content = Uint8Array | undefined;

const LFS_POINTER = "version https://git-lfs.github.com/spec/";

const decoder = new TextDecoder();

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** git's own test for binary content is a NUL in the first 8,000 bytes. */
const isOpaque = (bytes: Content): boolean =>
  bytes !== undefined &&
  (bytes.length > MAX_TEXT_BYTES ||
    bytes.subarray(0, 8000).includes(0) ||
    bufferOf(bytes).toString("latin1", 0, LFS_POINTER.length) === LFS_POINTER);

/** A side is undefined where the file does not exist. */
export function fileDiff(path: string, before: Content, after: Content): FileDiff {
  const opaque = isOpaque(before) || isOpaque(after);
  const text = (bytes: Content) => (bytes === undefined ? null : opaque ? "" : decoder.decode(bytes));
  return { path, before: text(before), after: text(after), ...(opaque && { opaque }) };
}

/**
 * Like `fileDiff`, for a blob against the work tree. git may have checked the file out with CRLF, so line ends
 * count as a change only when nothing else does.
 */
export const workFileDiff = (checkout: Checkout, path: string, before: Content): FileDiff =>
  forgiveLineEnds(fileDiff(path, before, readWorkFile(checkout, path)));

function forgiveLineEnds(diff: FileDiff): FileDiff {
  if (!diff.before || !diff.after || diff.before.includes("\r\n")) return diff;
  const after = diff.after.replaceAll("\r\n", "\n");
  return after === diff.before ? diff : { ...diff, after };
}

/** The files that differ from a commit (or from nothing) to a commit, the index, or the work tree with its untracked files. */
export async function diffsBetween(
  git: GitProvider,
  checkout: Checkout,
  from: string | undefined,
  to: string | { index: true } | { workTree: true },
): Promise<FileDiff[]> {
  if (typeof to === "object" && "workTree" in to) return workTreeDiffs(git, checkout, from);
  return diffsOf(git, await git.diff(from, to));
}

/** Reads both sides of each change. */
export async function diffsOf(git: GitProvider, changes: TreeChange[]): Promise<FileDiff[]> {
  const named = changes.flatMap(({ beforeId, afterId, submodule }) => (submodule ? [] : [beforeId, afterId]));
  const ids = [...new Set(named)].filter((id) => id !== undefined);
  const contents = await git.read(ids, MAX_TEXT_BYTES);
  const blobs = new Map(ids.map((id, index) => [id, contents[index]]));
  return changes.map(({ path, from, beforeId, afterId, submodule }) => {
    const side = (id?: string) => (id && submodule ? Buffer.from(`Subproject commit ${id}\n`) : blobs.get(id ?? ""));
    return { ...fileDiff(path, side(beforeId), side(afterId)), ...(from && { from }) };
  });
}

async function workTreeDiffs(git: GitProvider, checkout: Checkout, from: string | undefined): Promise<FileDiff[]> {
  const status = await git.status();
  const dirty = new Set(status.map(({ path }) => path));
  // Against HEAD the index can only add which files were moved, and reading it again is slow in a large repository.
  const mayHaveMoves = status.some(({ state }) => state === "added" || state === "deleted");
  const staged = mayHaveMoves || from !== (await git.head()).commit ? await git.diff(from, { index: true }) : [];
  const sources = new Map<string, string>();
  const settled: TreeChange[] = [];
  for (const change of staged) {
    if (change.submodule || !(dirty.has(change.path) || dirty.has(change.from ?? ""))) settled.push(change);
    else if (change.from && !statWorkPath(checkout, change.from) && statWorkPath(checkout, change.path))
      sources.set(change.path, change.from);
    else for (const path of [change.path, change.from ?? change.path]) dirty.add(path);
  }
  for (const path of [...settled.map((change) => change.path), ...sources.values()]) dirty.delete(path);
  const paths = [...new Set([...dirty, ...sources.keys()])];
  const names = from ? paths.map((path) => ({ commit: from, path: sources.get(path) ?? path })) : [];
  const blobs = await git.read(names, MAX_TEXT_BYTES);
  const diffs = paths.flatMap((path, index): FileDiff[] => {
    const [before, after] = [blobs[index], readWorkFile(checkout, path)];
    const diff = forgiveLineEnds(fileDiff(path, before, after));
    if (sources.has(path)) return [{ ...diff, from: sources.get(path) }];
    if (before && after && after !== TOO_LARGE && bufferOf(before).equals(after)) return [];
    if (before || after) return [diff];
    // What is left is a submodule that moved, or a file that was staged and then deleted.
    return statWorkPath(checkout, path)?.isDirectory() ? [{ path, before: "", after: "", opaque: true }] : [];
  });
  return [...(await diffsOf(git, settled)), ...pairMoves(diffs)].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A file moved without `git mv` is a deletion and an untracked file with the same text. */
function pairMoves(diffs: FileDiff[]): FileDiff[] {
  const deleted = new Map(
    diffs.filter((diff) => diff.before && diff.after === null).map((diff) => [diff.before, diff]),
  );
  const moved = new Set<FileDiff>();
  const paired = diffs.map((diff) => {
    const source = diff.before === null ? deleted.get(diff.after) : undefined;
    if (!source || moved.has(source)) return diff;
    moved.add(source);
    return { ...diff, from: source.path, before: source.before };
  });
  return paired.filter((diff) => !moved.has(diff));
}
