import { join, resolve as resolvePath } from "node:path";
import type { Checkout } from "../checkout.ts";
import { isPlainName, plainName } from "../names.ts";
import { fieldsOf, type GitProgram, gitFields, gitLine, runGit, startGit, withConfig, withEnv } from "../program.ts";
import type { BlobName, Commit, GitProvider, TreeChange } from "../provider.ts";
import { cachedTree } from "./cached-tree.ts";
import { answersIn, unanswered } from "./cat-file.ts";

export function resolve(git: GitProgram, revision: string): string | undefined {
  return isPlainName(revision) ? gitLine(git, ["rev-parse", "-q", "--verify", `${revision}^{commit}`]) : undefined;
}

export const emptyTree = (git: GitProgram): string =>
  runGit(git, ["hash-object", "-t", "tree", "--stdin"]).toString().trim();

/** Git reads the whole index even to compare two trees, which in a large repository is most of the time that it takes. */
export async function diff(
  git: GitProgram,
  { gitDir }: Checkout,
  ...[from, to]: Parameters<GitProvider["diff"]>
): Promise<TreeChange[]> {
  const flags = ["-r", "-z", "-M", "--raw", "--no-abbrev", "--ignore-submodules=none"];
  const base = from ? plainName(from) : emptyTree(git);
  const index = resolvePath(git.cwd, git.env.GIT_INDEX_FILE || join(gitDir, "index"));
  const tree = typeof to === "string" ? plainName(to) : cachedTree(index);
  // Git would try to split the missing index, which it refuses to do in a sparse checkout.
  const withoutIndex = withConfig(withEnv(git, { GIT_INDEX_FILE: `${index}.none` }), { "core.splitIndex": "false" });
  const fields = await (tree
    ? gitFields(withoutIndex, ["diff-tree", ...flags, base, tree, "--"])
    : gitFields(git, ["diff-index", "--cached", "--ita-invisible-in-index", ...flags, base, "--"]));
  const changes: TreeChange[] = [];
  for (let at = 0; at < fields.length; ) {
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

type Contents = (Uint8Array | undefined)[];

export async function read(git: GitProgram, objects: BlobName[], maxBytes = Infinity): Promise<Contents> {
  const names = objects.map((object) => batchName(git, object));
  const contents: Contents = [];
  while (contents.length < names.length) await readBatch(git, names.slice(contents.length), maxBytes, contents);
  return contents;
}

/** Ends early at an object past `maxBytes`: starting git again is quicker than letting it unpack that one. */
async function readBatch(git: GitProgram, names: string[], maxBytes: number, contents: Contents): Promise<void> {
  const { child, finished } = startGit(git, ["cat-file", "--batch", "--buffer"], `${names.join("\n")}\n`);
  const expected = contents.length + names.length;
  for await (const { blob, isLast } of answersIn(child.stdout, maxBytes)) {
    contents.push(blob);
    if (isLast) return child.kill();
  }
  await finished();
  if (contents.length < expected) throw unanswered();
}

export function log(git: GitProgram, ...[tip, { exclude = [], limit } = {}]: Parameters<GitProvider["log"]>): Commit[] {
  const format = "--format=%H%n%P%n%an%n%ae%n%at%n%ct%n%B";
  const args = ["log", "-z", format, `--max-count=${limit ?? -1}`];
  const input = [plainName(tip), ...exclude.map((name) => `^${plainName(name)}`), ""].join("\n");
  return fieldsOf(runGit(git, [...args, "--stdin", "--"], { input })).map((record) => {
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
