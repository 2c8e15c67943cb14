import { Failure } from "../../system/failure.ts";
import { isPlainName } from "../names.ts";
import { type Commit, needsGit } from "../provider.ts";
import { shallowCommits } from "../range.ts";
import { readRef } from "./refs.ts";
import type { BuiltinGit } from "./repository.ts";

async function readCommit({ objects }: BuiltinGit, id: string, shallow: string[]): Promise<Commit> {
  const text = (await objects.read(id, "commit")).toString();
  const header = text.split("\n\n", 1)[0] ?? "";
  const person = (role: string) => header.match(new RegExp(`^${role} ([^<\n]*)<([^>\n]*)> (\\d+)`, "m")) ?? [];
  const [, name = "", email = "", authored = 0] = person("author");
  return {
    id,
    parents: shallow.includes(id) ? [] : (header.match(/(?<=^parent )\w+/gm) ?? []),
    author: { name: name.trim(), email },
    authoredAt: Number(authored) * 1000,
    committedAt: Number(person("committer")[3] ?? 0) * 1000,
    message: text.slice(header.length + 2),
  };
}

export async function resolve(repository: BuiltinGit, revision: string): Promise<string | undefined> {
  if (!isPlainName(revision)) return undefined;
  if (/@\{|^:\/|\^\{\//.test(revision)) throw needsGit(`only it can read the revision ${revision}`);
  const name = revision.split(/[~^]/, 1)[0] ?? "";
  const steps = revision.slice(name.length).match(/\^\{(?:commit)?\}|[~^]\d*|./g) ?? [];
  const shallow = shallowCommits(repository.checkout);
  let id = await peel(repository, await lookUp(repository, name === "@" ? "HEAD" : name));
  for (const step of steps) {
    if (!/^[~^]/.test(step)) return undefined;
    const count = step.endsWith("}") ? 0 : Number(step.slice(1) || 1);
    const [times, parent] = step[0] === "~" ? [count, 0] : [Math.min(count, 1), count - 1];
    for (let done = 0; id && done < times; done++) id = (await readCommit(repository, id, shallow)).parents[parent];
  }
  return id;
}

export async function commitOf(repository: BuiltinGit, revision: string): Promise<string> {
  const id = await resolve(repository, revision);
  if (id) return id;
  throw new Failure(`${JSON.stringify(revision)} names no commit in this repository`);
}

async function lookUp({ checkout, objects }: BuiltinGit, name: string): Promise<string | undefined> {
  if (/^[0-9a-f]{40}$/i.test(name)) return name.toLowerCase();
  const refs = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map((folder) => folder + name);
  for (const ref of [...refs, `refs/remotes/${name}/HEAD`]) {
    const id = readRef(checkout, ref);
    if (id) return id;
  }
  return /^[0-9a-f]{4,39}$/i.test(name) ? objects.expand(name.toLowerCase()) : undefined;
}

async function peel(repository: BuiltinGit, id: string | undefined): Promise<string | undefined> {
  const object = id ? await repository.objects.find(id) : undefined;
  if (object?.type === "tag") return peel(repository, object.content.toString("latin1", 7, 47));
  return object?.type === "commit" ? id : undefined;
}

interface Marked {
  commit: Commit;
  marks: number;
}

/** Marks, as bits: reached from one start, reached from the other, and below a commit that both reach. */
const [FIRST, SECOND, BELOW] = [1, 2, 4];

/** Commits visited past the point where dates say that nothing can change, in case a clock was wrong. */
const SLOP = 5;

/**
 * Walks history newest first, handing each commit's marks down to its parents, until all that is left has the mark
 * `dull` and is older than what was found. `visit` returns the marks to hand down, or nothing to stop.
 */
async function walk(
  repository: BuiltinGit,
  first: string,
  seconds: string[],
  dull: number,
  visit: (marked: Marked) => number | undefined,
): Promise<void> {
  const shallow = shallowCommits(repository.checkout);
  const seen = new Map<string, Marked>();
  const queue: Marked[] = [];
  const mark = async (id: string, marks: number) => {
    const marked = seen.get(id) ?? { commit: await readCommit(repository, id, shallow), marks: 0 };
    if ((marked.marks & marks) === marks) return;
    marked.marks |= marks;
    seen.set(id, marked);
    queue.splice(queue.findLastIndex(({ commit }) => commit.committedAt >= marked.commit.committedAt) + 1, 0, marked);
  };
  await mark(await commitOf(repository, first), FIRST);
  for (const second of seconds) await mark(await commitOf(repository, second), SECOND);
  let [oldest, slop] = [Infinity, SLOP];
  for (let next = queue[0]; next && slop; next = queue[0]) {
    slop = next.commit.committedAt < oldest && queue.every(({ marks }) => marks & dull) ? slop - 1 : SLOP;
    queue.shift();
    if (!(next.marks & dull)) oldest = Math.min(oldest, next.commit.committedAt);
    const marks = visit(next);
    if (marks === undefined) return;
    for (const parent of next.commit.parents) await mark(parent, marks);
  }
}

export async function log(repository: BuiltinGit, tip: string, exclude: string[] = [], limit = Infinity) {
  const found = new Set<Marked>();
  await walk(repository, tip, exclude, SECOND, (marked) => {
    found.add(marked);
    return !exclude.length && found.size >= limit ? undefined : marked.marks;
  });
  return [...found].flatMap(({ commit, marks }) => (marks & SECOND ? [] : commit)).slice(0, limit);
}

export async function mergeBase(repository: BuiltinGit, first: string, second: string): Promise<string | undefined> {
  const shared: Marked[] = [];
  await walk(repository, first, [second], BELOW, (marked) => {
    if (marked.marks !== (FIRST | SECOND)) return marked.marks;
    shared.push(marked);
    return marked.marks | BELOW;
  });
  return shared.find(({ marks }) => !(marks & BELOW))?.commit.id;
}
