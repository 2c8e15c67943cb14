import { join, resolve as resolvePath } from "node:path";
import type { Context } from "../../system/context.ts";
import { Failure } from "../../system/failure.ts";
import type { Checkout } from "../checkout.ts";
import { refName } from "../names.ts";
import { type BlobName, type GitProvider, needsGit, TOO_LARGE } from "../provider.ts";
import { commit } from "./commit.ts";
import { GitConfig } from "./config.ts";
import { commitOf, log, mergeBase, resolve } from "./history.ts";
import { compareIndex, readIndex } from "./index-file.ts";
import { Objects } from "./objects.ts";
import { keepsRefsInFiles, listRefs, readHead, updateRef } from "./refs.ts";
import { push, remotes, remoteUrl } from "./remotes.ts";
import type { BuiltinGit } from "./repository.ts";
import { ignored, status } from "./status.ts";
import { asChanges, compareTrees, entryFinder, MODES, treeOf } from "./trees.ts";

/** Needs no git program. Where it would answer wrongly, it refuses and names the cause. */
export function builtinProvider(context: Context, checkout: Checkout, inHook = false): GitProvider {
  const objects = new Objects(checkout);
  const hookIndex = inHook && context.env.GIT_INDEX_FILE;
  const indexFile = hookIndex ? resolvePath(checkout.root, hookIndex) : join(checkout.gitDir, "index");
  const settings = () => new GitConfig(context, checkout);

  function withRefs(): Checkout {
    if (keepsRefsInFiles(checkout)) return checkout;
    throw needsGit("this repository keeps its refs in a reftable");
  }

  function open(): BuiltinGit {
    const config = settings();
    if (config.get("extensions.objectFormat") === "sha256") throw needsGit("this repository uses SHA-256");
    return { context, checkout: withRefs(), config, objects, indexFile };
  }

  return {
    head: async () => readHead(withRefs()),
    resolve: async (revision) => resolve(open(), revision),
    refs: async (prefix) => listRefs(withRefs(), prefix),
    config: async (key) => settings().get(key),
    status: async () => status(open()),
    ignored: async (paths) => ignored(open(), paths),
    // It runs no filter at all, and says so when it meets one.
    needOwnFilter: async () => new Set(),
    diff: async (from, to) => diff(open(), from, to),
    commitDiffs: async (commits) =>
      Array.fromAsync(commits, ({ id, parents }) => diff(open(), parents[0], id).catch(() => [])),
    read: async (names, maxBytes) => read(open(), names, maxBytes),
    log: async (tip, options) => log(open(), tip, options?.exclude, options?.limit),
    mergeBase: async (first, second) => mergeBase(open(), first, second),
    commit: async (draft) => commit(open(), draft),
    async updateRef(ref, id, expected) {
      if (id && !(await open().objects.find(id))) throw new Failure(`This repository has no object ${id}`);
      return updateRef(withRefs(), refName(ref), id, expected);
    },
    switchTo: () => Promise.reject(needsGit("switching branches changes the index")),
    remotes: async () => remotes(settings()),
    remoteUrl: async (remote) => remoteUrl(settings(), remote),
    push: async (remote, ref, credentials) => push(open(), remote, ref, credentials),
  };
}

async function diff(repository: BuiltinGit, ...[from, to]: Parameters<GitProvider["diff"]>) {
  const { objects, indexFile } = repository;
  const base = from && (await commitOf(repository, from));
  if (typeof to !== "string") return asChanges(await compareIndex(repository, base, readIndex(indexFile)));
  const tip = await commitOf(repository, to);
  return asChanges(await compareTrees(objects, await treeOf(objects, base), await treeOf(objects, tip)));
}

async function read(repository: BuiltinGit, names: BlobName[], maxBytes = Infinity) {
  const { objects } = repository;
  const find = entryFinder(objects);
  const trees = new Map<string, string>();
  const idOf = async (name: BlobName): Promise<string | undefined> => {
    if (typeof name === "string") return name;
    const tree = trees.get(name.commit) ?? (await treeOf(objects, await resolve(repository, name.commit)));
    trees.set(name.commit, tree);
    const entry = await find(tree, name.path);
    return entry?.mode === MODES.submodule ? undefined : entry?.id;
  };
  const contents: (Uint8Array | undefined)[] = [];
  for (const name of names) {
    const object = await objects.find((await idOf(name)) ?? "");
    if (object?.type !== "blob") contents.push(undefined);
    else contents.push(object.content.length > maxBytes ? TOO_LARGE : object.content);
  }
  return contents;
}
