/** How many of each file's and folder's lines `blame` would credit to assistants, without blaming every file. */
import { tracedFile } from "../attribution/browse/open-files.ts";
import { readShownFile, writtenPaths } from "../attribution/browse/shown-files.ts";
import { warningsOf } from "../attribution/git-program-workspace.ts";
import type { NotesWorkspace } from "../attribution/notes-workspace.ts";
import { countedPaths } from "../attribution/queries/log.ts";
import { currentTally } from "../attribution/queries/share.ts";
import { headAndNotes, lineCounts } from "../git/installed/files.ts";
import { status } from "../git/installed/work.ts";
import { foldersAbove } from "../git/work-tree.ts";
import { Failure } from "../system/failure.ts";
import { splitLines } from "../text/line-keys.ts";
import { follow } from "./survival/follow.ts";

export interface Share {
  lines: number;
  ai_lines: number;
}

/** Generated and vendored files count for nothing. Only the files and folders with an assistant's line are listed. */
export interface FileShares extends Share {
  path: string;
  folders: (Share & { path: string })[];
  files: (Share & { path: string })[];
  warnings: string[];
}

/** By each checkout's root. */
const counted = new Map<string, { stamp: string; shares: Promise<Map<string, Share>> }>();

async function countAt(workspace: NotesWorkspace, head: string, since: number | null): Promise<Map<string, Share>> {
  const [lengths, followed] = await Promise.all([
    lineCounts(workspace.git, head),
    since === null ? undefined : follow(workspace, since),
  ]);
  const counts = countedPaths(workspace.git, new Set(lengths.keys()));
  const credited = (path: string) => followed?.atHead.get(path)?.filter((line) => line.range).length ?? 0;
  const files = lengths.entries().filter(([path]) => counts(path));
  return new Map(files.map(([path, lines]) => [path, { lines, ai_lines: credited(path) }]));
}

async function sharesAtHead(workspace: NotesWorkspace): Promise<Map<string, Share>> {
  const { since } = await currentTally(workspace);
  const { head, notes } = headAndNotes(workspace.git);
  if (!head) return new Map();
  const [{ root }, stamp] = [workspace.checkout, [head, notes, since].join()];
  const known = counted.get(root);
  if (known?.stamp === stamp) return known.shares;
  const shares = countAt(workspace, head, since);
  counted.set(root, { stamp, shares });
  shares.catch(() => counted.delete(root));
  return shares;
}

/** Of a file as the work tree has it. Undefined if it cannot be shown. */
async function shareNow(workspace: NotesWorkspace, path: string, mayBeCredited: boolean): Promise<Share | undefined> {
  const text = await readShownFile(workspace.store, workspace, path).catch((error) => {
    if (!(error instanceof Failure)) throw error;
  });
  if (text === undefined) return undefined;
  const traced = mayBeCredited ? (await tracedFile(workspace, workspace, path)).lines : [];
  return { lines: splitLines(text).length, ai_lines: traced.filter((line) => line.range).length };
}

async function sharesNow(workspace: NotesWorkspace): Promise<Map<string, Share>> {
  const [atHead, changed] = await Promise.all([sharesAtHead(workspace), status(workspace.git)]);
  const written = new Set(writtenPaths(workspace.store, workspace));
  const dirty = changed.filter(({ path, state }) => state !== "untracked" || written.has(path));
  const counts = countedPaths(workspace.git, new Set(dirty.map(({ path }) => path)));
  const shares = new Map(atHead);
  for (const { path, state } of dirty.filter(({ path }) => counts(path))) {
    // An added file may be an old one under a new name.
    const share = await shareNow(
      workspace,
      path,
      state === "added" || written.has(path) || !!atHead.get(path)?.ai_lines,
    );
    if (share) shares.set(path, share);
    else shares.delete(path);
  }
  return shares;
}

/** `folder` is as git names it, and empty for the whole checkout. */
export async function fileShares(workspace: NotesWorkspace, folder = ""): Promise<FileShares> {
  const prefix = folder && `${folder}/`;
  const none = (path: string) => ({ path, lines: 0, ai_lines: 0 });
  const add = (sum: Share, { lines, ai_lines }: Share) => {
    sum.lines += lines;
    sum.ai_lines += ai_lines;
  };
  const files: FileShares["files"] = [];
  const parents = new Map<string, Share>();
  for (const [path, share] of await sharesNow(workspace)) {
    if (!path.startsWith(prefix)) continue;
    if (share.ai_lines > 0) files.push({ path, ...share });
    add(parents.getOrInsertComputed(path.slice(0, path.lastIndexOf("/") + 1), none), share);
  }
  const total = none(folder);
  const folders = new Map<string, Share & { path: string }>();
  for (const [parent, share] of parents) {
    add(total, share);
    for (const path of foldersAbove(parent))
      if (path.startsWith(prefix)) add(folders.getOrInsertComputed(path, none), share);
  }
  const mostFirst = (list: FileShares["files"]) => list.sort((a, b) => b.ai_lines - a.ai_lines);
  const credited = [...folders.values()].filter(({ ai_lines }) => ai_lines > 0);
  return { ...total, folders: mostFirst(credited), files: mostFirst(files), warnings: warningsOf(workspace) };
}
