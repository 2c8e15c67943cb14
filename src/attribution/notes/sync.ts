/**
 * Exchanges notes with a remote. The local ref holds every note and is never pushed. What is shared is committed on top
 * of the remote's own ref, so nothing is forced, and nothing that was held back is in its history.
 */

import { readTexts } from "../../git/installed/cat-file.ts";
import { type CommitHeader, describeCommits, unreachedCommits } from "../../git/installed/history.ts";
import {
  advertisedRefs,
  fetchNotes,
  listNotes,
  NOTES_REF,
  pushNotes,
  remoteNotesRef,
} from "../../git/installed/notes.ts";
import { readRefs, remoteNames, upstreamRemote } from "../../git/installed/state.ts";
import { isPlainName, isRefName } from "../../git/names.ts";
import type { GitProgram } from "../../git/program.ts";
import { outwardRedactorFor } from "../../runtime/outward.ts";
import { Failure } from "../../system/failure.ts";
import { examinedRow } from "../examine/examined.ts";
import { catchUp } from "../examine/recover.ts";
import { attributeWaitingCommits } from "../examine/waiting.ts";
import type { NotesWorkspace } from "../notes-workspace.ts";
import { countLines, formatNote, mergeRanges, type Note, parseNote, type Range } from "./note.ts";

export interface SyncOptions {
  remote?: string;
  fetchOnly?: boolean;
  /** Also share what `import` attributed. */
  imported?: boolean;
  dryRun?: boolean;
  /** Called before anything is pushed. */
  onShare?: (remote: string, outgoing: Outgoing[]) => void;
}

/** What the remote does not yet have of one commit's note. */
export interface Outgoing {
  commit: CommitHeader;
  ranges: Range[];
  text: string;
}

export interface SyncResult {
  remote: string;
  fetched: number;
  shared: number;
  /** Notes that were held back, by reason. */
  held: { unpushed: number; imported: number };
}

const MAX_ATTEMPTS = 5;

export async function sync(workspace: NotesWorkspace, options: SyncOptions): Promise<SyncResult> {
  const { context, git, config } = workspace;
  const remote = chooseRemote(git, options.remote);
  if (!options.fetchOnly) await attributeWaitingCommits(workspace);
  const result = { remote, fetched: 0, shared: 0, held: { unpushed: 0, imported: 0 } };
  for (let attempt = 1; ; attempt++) {
    const advertised = advertisedRefs(git, remote);
    const parent = fetchNotes(git, remote, advertised.get(NOTES_REF));
    const theirs = listNotes(git, parent);
    result.fetched += mergeFetched(workspace, theirs);
    if (options.fetchOnly) return result;
    if (!config.readable) {
      throw new Failure("Nothing is shared while the settings cannot be read", {
        hint: "`convtrack config list` shows why.",
      });
    }

    const tips = remoteTips(git, remote, advertised);
    // A branch that was squashed and deleted before this sync lives on only in a commit that no hook saw.
    await catchUp(workspace, tips);
    const { outgoing, held } = chooseOutgoing(workspace, theirs, tips, options.imported ?? false);
    Object.assign(result, { shared: outgoing.length, held });
    if (outgoing.length > 0 && attempt === 1) options.onShare?.(remote, outgoing);
    if (outgoing.length === 0 || options.dryRun) return result;

    const texts = new Map(outgoing.map(({ commit, text }) => [commit.id, text]));
    const refusal = pushNotes(git, remote, { parent, texts, at: context.now() });
    if (refusal === undefined) return result;
    const lostRace = advertisedRefs(git, remote).get(NOTES_REF) !== parent;
    if (!lostRace || attempt === MAX_ATTEMPTS) {
      throw new Failure(`${remote} did not take the notes: ${refusal}`, {
        hint: `Check that you may push ${NOTES_REF} there.`,
      });
    }
  }
}

/** The one named, or else the current branch's, `origin` or the only one. */
function chooseRemote(git: GitProgram, named: string | undefined): string {
  const remotes = remoteNames(git).filter((name) => isPlainName(name) && isRefName(remoteNotesRef(name)));
  const wishes =
    named === undefined ? [upstreamRemote(git), "origin", remotes.length === 1 ? remotes[0] : ""] : [named];
  const remote = wishes.find((name) => name && remotes.includes(name));
  if (remote) return remote;
  if (remotes.length === 0)
    throw new Failure("This repository has no remote", { hint: "Add one with `git remote add`." });
  throw new Failure(named === undefined ? "This repository has several remotes" : `There is no remote "${named}"`, {
    hint: `Name one of these: ${remotes.join(", ")}.`,
  });
}

/** Adds to our notes the lines that only the remote's credit. */
function mergeFetched({ context, git, notebook }: NotesWorkspace, theirs: Map<string, string>): number {
  const ours = notebook.blobs();
  const texts = readTexts(git, theirs, (commit) => ours.get(commit) !== theirs.get(commit));
  const merge = (commit: string, own?: Note) => {
    const other = parseNote(texts.get(commit) ?? "");
    return own && other ? { ...own, ranges: mergeRanges(own.ranges, other.ranges) } : other;
  };
  const changed = notebook.update([...texts.keys()], merge, context.now()).length;
  if (changed > 0) notebook.reopen();
  return changed;
}

/** Commits that the remote is known to have. Where it is ahead of us, what we last fetched of that branch stands in. */
function remoteTips(git: GitProgram, remote: string, advertised: Map<string, string>): string[] {
  const prefix = `refs/remotes/${remote}/`;
  const tracked = readRefs(git, prefix);
  const refs = [...advertised].filter(([ref]) => /^refs\/(heads|tags)\//.test(ref));
  const ids = refs.map(([, id]) => id);
  const present = new Set(describeCommits(git, ids).map((commit) => commit.id));
  return refs.flatMap(([ref, id]) => (present.has(id) ? id : (tracked.get(ref.replace("refs/heads/", prefix)) ?? [])));
}

function chooseOutgoing(workspace: NotesWorkspace, theirs: Map<string, string>, tips: string[], imported: boolean) {
  const { git, config, notebook } = workspace;
  const differing = [...notebook.blobs()].flatMap(([commit, blob]) => (theirs.get(commit) === blob ? [] : commit));
  const commits = describeCommits(git, differing);
  const ids = commits.map((commit) => commit.id);
  const unpushed = unreachedCommits(git, ids, tips);
  const notes = notebook.read(ids);
  const published = readTexts(git, theirs, (commit) => notes.has(commit));

  const excerpts = [...notes.values()].flatMap((note) => note.ranges.flatMap(({ author }) => author.excerpt ?? []));
  const redact = outwardRedactorFor(workspace, excerpts);
  const shown = (excerpt: string | null) => (excerpt && config.settings.commitBlock ? redact(excerpt) : null);
  const asShared = (range: Range) => ({ ...range, author: { ...range.author, excerpt: shown(range.author.excerpt) } });
  const outgoing: Outgoing[] = [];
  const held = { unpushed: 0, imported: 0 };
  for (const commit of commits) {
    const [note, old] = [notes.get(commit.id), published.get(commit.id)];
    const base = old === undefined ? [] : parseNote(old)?.ranges;
    // The remote's note may be in a later format, which is not ours to replace.
    if (!note || !base) continue;
    const beyond = (ranges: Range[]) => mergeRanges(base, ranges).slice(base.length);
    const ranges = beyond(note.ranges.filter((range) => imported || !range.author.imported).map(asShared));
    if (unpushed.has(commit.id)) held.unpushed += Number(!examinedRow(workspace, commit.id)?.superseded);
    else {
      if (countLines(beyond(note.ranges)) > countLines(ranges)) held.imported++;
      if (ranges.length > 0)
        outgoing.push({ commit, ranges, text: formatNote({ ...note, ranges: [...base, ...ranges] }) });
    }
  }
  return { outgoing, held };
}
