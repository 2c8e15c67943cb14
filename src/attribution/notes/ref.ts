/** Reads and writes whole notes refs, with one git process for any number of notes. */
import { type GitProgram, runGit, tryGit, withConfig } from "../../git/program.ts";
import { Failure } from "../../system/failure.ts";
import { asInput, outputLines } from "../git-output.ts";

export const NOTES_REF = "refs/notes/convtrack";
export const GIT_AI_REF = "refs/notes/ai";

/** Where a remote's notes are kept as they were last seen. */
export const REMOTE_NOTES = "refs/notes/remotes/";
export const remoteNotesRef = (remote: string): string => `${REMOTE_NOTES}${remote}/convtrack`;

/** Over a million lines' worth. A larger note is not read. */
const MAX_NOTE_BYTES = 16 << 20;

const COMMITTER = { name: "convtrack", email: "convtrack@localhost" };

/** The ids of the refs that exist, of those named or below them. */
export function readRefs(git: GitProgram, pattern = "refs/notes/"): Map<string, string> {
  const lines = outputLines(runGit(git, ["for-each-ref", "--format=%(refname) %(objectname)", pattern]));
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}

/** The blob of each commit's note. */
export function listNotes(git: GitProgram, tip: string | undefined): Map<string, string> {
  const blobs = new Map<string, string>();
  if (!tip) return blobs;
  const listing = runGit(git, ["ls-tree", "-r", "-l", "--full-tree", tip]).toString();
  for (const [, blob = "", size, path = ""] of listing.matchAll(/^100644 blob (\w+) +(\d+)\t([0-9a-f/]+)$/gm)) {
    const commit = path.replaceAll("/", "");
    if (commit.length === blob.length && Number(size) <= MAX_NOTE_BYTES) blobs.set(commit, blob);
  }
  return blobs;
}

/** The text of each blob, given and returned under any names. */
export function readBlobs(git: GitProgram, blobs: Iterable<[string, string]>): Map<string, string> {
  const wanted = [...blobs];
  const texts = new Map<string, string>();
  if (wanted.length === 0) return texts;
  const output = runGit(git, ["cat-file", "--batch", "--buffer"], {
    input: asInput(wanted.map(([, id]) => id)),
  });
  let offset = 0;
  for (const [name] of wanted) {
    const start = output.indexOf(10, offset) + 1;
    const size = output.toString("latin1", offset, start).match(/^\w+ \w+ (\d+)\n/)?.[1];
    offset = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) texts.set(name, output.toString("utf8", start, offset - 1));
  }
  return texts;
}

export interface NotesCommit {
  ref: string;
  parent: string | undefined;
  /** By commit; null removes a note. */
  texts: Map<string, string | null>;
  at: number;
}

/** The ref was moved by another process while we worked. */
export class RefMoved extends Failure {}

/** Adds a commit to a notes ref, which must still be at `parent`. Returns its id, and the blob of each note written. */
export function writeNotes(git: GitProgram, { ref, parent, texts, at }: NotesCommit) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const written = [...texts].filter((entry): entry is [string, string] => entry[1] !== null);
  const script = written.map(([, text], index) => `blob\nmark :${index + 2}\n${data(text)}`);
  script.push(
    `commit ${ref}\nmark :1\ncommitter ${COMMITTER.name} <${COMMITTER.email}> ${Math.floor(at / 1000)} +0000\n`,
    data("Attribute lines"),
    parent ? `from ${parent}\n` : "",
  );
  // fast-import's own `N` refuses a commit that this clone lacks, and git itself may have filed a note at any depth.
  const paths = (id: string) => [id.replace(/^../, "$&/"), id, id.replace(/^(..)(..)/, "$1/$2/")];
  if (parent) for (const id of texts.keys()) for (const path of paths(id)) script.push(`D ${path}\n`);
  for (const [index, [id]] of written.entries()) script.push(`M 100644 :${index + 2} ${paths(id)[0]}\n`);
  script.push("\n");
  for (let mark = 1; mark <= written.length + 1; mark++) script.push(`get-mark :${mark}\n`);

  const input = `${script.join("")}done\n`;
  // Notes are mostly hashes: deltas and hard compression would make them slower to write, and hardly smaller.
  const { success, stdout, stderr } = tryGit(
    withConfig(git, { "pack.compression": "1" }),
    ["fast-import", "--quiet", "--done", "--depth=0"],
    { input },
  );
  if (!success) {
    const Kind = readRefs(git, ref).get(ref) === parent ? Failure : RefMoved;
    throw new Kind(`${ref} could not be written: ${stderr.toString().trim()}`);
  }
  const [tip = "", ...blobs] = outputLines(stdout);
  return { tip, blobs: new Map(written.map(([id], index) => [id, blobs[index] ?? ""])) };
}

/** Makes a notes ref start afresh from its present content, so that git can discard what it held before. */
export function dropHistory(git: GitProgram, ref: string, tip: string): void {
  const { name, email } = COMMITTER;
  const identity = ["-c", `user.name=${name}`, "-c", `user.email=${email}`];
  const root = runGit(git, [...identity, "commit-tree", "--no-gpg-sign", "-m", "Attribute lines", `${tip}^{tree}`]);
  runGit(git, ["update-ref", ref, root.toString().trim(), tip]);
  tryGit(git, ["reflog", "expire", "--expire=all", ref]);
}
