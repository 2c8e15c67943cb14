import { isPlainName, plainName } from "../names.ts";
import { type GitProgram, gitLine, runGit } from "../program.ts";
import { type BlobName, type Commit, type GitProvider, TOO_LARGE, type TreeChange } from "../provider.ts";

export function resolve(git: GitProgram, revision: string): string | undefined {
  return isPlainName(revision) ? gitLine(git, ["rev-parse", "-q", "--verify", `${revision}^{commit}`]) : undefined;
}

export const emptyTree = (git: GitProgram): string =>
  runGit(git, ["hash-object", "-t", "tree", "--stdin"]).toString().trim();

export function diff(git: GitProgram, ...[from, to]: Parameters<GitProvider["diff"]>): TreeChange[] {
  const flags = ["-r", "-z", "-M", "--raw", "--no-abbrev", "--ignore-submodules=none"];
  const base = from ? plainName(from) : emptyTree(git);
  const args =
    typeof to === "string"
      ? ["diff-tree", ...flags, base, plainName(to), "--"]
      : ["diff-index", "--cached", "--ita-invisible-in-index", ...flags, base, "--"];
  const fields = runGit(git, args).toString().split("\0");
  const changes: TreeChange[] = [];
  for (let at = 0; at < fields.length - 1; ) {
    const [beforeMode, afterMode, beforeId, afterId, status] = (fields[at++] ?? "").slice(1).split(" ");
    const source = status?.[0] === "R" ? fields[at++] : undefined;
    const path = fields[at++] ?? "";
    if (status === "U") continue;
    changes.push({
      path,
      ...(source && { from: source }),
      ...(Number(beforeMode) && { beforeId }),
      ...(Number(afterMode) && { afterId }),
      ...((beforeMode === "160000" || afterMode === "160000") && { submodule: true }),
    });
  }
  return changes;
}

/** One line of `cat-file`'s input. A path that would break the line is looked up first. */
function batchName(git: GitProgram, object: BlobName): string {
  if (typeof object === "string") return plainName(object);
  const name = `${plainName(object.commit)}:${object.path}`;
  if (/^\.\.\/|\0/.test(object.path)) return "";
  return /[\r\n]/.test(name) ? (gitLine(git, ["rev-parse", "-q", "--verify", name]) ?? "") : name;
}

const BATCH_HEADER = /^[0-9a-f]+ ([a-z]+) (\d+)$/;

export function read(git: GitProgram, objects: BlobName[], maxBytes?: number): (Uint8Array | undefined)[] {
  if (!objects.length) return [];
  const names = objects.map((object) => batchName(git, object));
  const batch = (mode: string, lines: string[]) => runGit(git, ["cat-file", mode], { input: `${lines.join("\n")}\n` });
  const headers = maxBytes === undefined ? [] : batch("--batch-check", names).toString().split("\n");
  const tooLarge = headers.map((header) => Number(header.match(BATCH_HEADER)?.[2]) > (maxBytes ?? Infinity));
  const output = batch(
    "--batch",
    names.map((name, index) => (tooLarge[index] ? "" : name)),
  );
  let at = 0;
  return names.map((_, index) => {
    const start = output.indexOf(10, at) + 1;
    const [, type, size] = output.toString("utf8", at, start - 1).match(BATCH_HEADER) ?? [];
    at = size ? start + Number(size) + 1 : start;
    if (tooLarge[index]) return TOO_LARGE;
    return type === "blob" ? output.subarray(start, at - 1) : undefined;
  });
}

export function log(git: GitProgram, ...[tip, { exclude = [], limit } = {}]: Parameters<GitProvider["log"]>): Commit[] {
  const format = "--format=%H%n%P%n%an%n%ae%n%at%n%ct%n%B";
  const args = ["log", "-z", format, "--no-show-signature", "--encoding=UTF-8", `--max-count=${limit ?? -1}`];
  const input = [plainName(tip), ...exclude.map((name) => `^${plainName(name)}`), ""].join("\n");
  const records = runGit(git, [...args, "--stdin", "--"], { input })
    .toString()
    .split("\0");
  return records.slice(0, -1).map((record) => {
    const [id = "", parents, name = "", email = "", authored, committed, ...message] = record.split("\n");
    return {
      id,
      parents: parents ? parents.split(" ") : [],
      author: { name, email },
      authoredAt: Number(authored) * 1000,
      committedAt: Number(committed) * 1000,
      message: message.join("\n"),
    };
  });
}
