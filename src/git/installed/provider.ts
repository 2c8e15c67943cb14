import type { Checkout } from "../checkout.ts";
import { isPlainName, plainName, refName } from "../names.ts";
import { type GitProgram, gitLine, runGit } from "../program.ts";
import type { GitProvider } from "../provider.ts";
import { diff, log, read, resolve } from "./objects.ts";
import { ignored, status } from "./work.ts";

/** Does everything through the git program. */
export function installedProvider(git: GitProgram, checkout: Checkout): GitProvider {
  const remoteUrl = (remote: string) => (isPlainName(remote) ? gitLine(git, ["remote", "get-url", remote]) : undefined);
  return {
    async head() {
      const commit = resolve(git, "HEAD");
      const branch = gitLine(git, ["symbolic-ref", "-q", "HEAD"])?.match(/^refs\/heads\/(.+)/)?.[1];
      return { ...(commit && { commit }), ...(branch && { branch }) };
    },
    resolve: async (revision) => resolve(git, revision),
    refs: async (prefix) => refs(git, prefix),
    config: async (key) => (isPlainName(key) ? gitLine(git, ["config", "--get", key]) : undefined),
    status: async () => status(git),
    ignored: async (paths) => ignored(git, checkout, paths),
    diff: async (from, to) => diff(git, from, to),
    read: async (objects, maxBytes) => read(git, objects, maxBytes),
    log: async (tip, options) => log(git, tip, options),
    mergeBase: async (first, second) =>
      runGit(git, ["merge-base", plainName(first), plainName(second)], { accept: 1 })
        .toString()
        .trim() || undefined,
    commit: async (draft) => (await import("./commit.ts")).commit(git, checkout, draft),
    updateRef: async (ref, id, expected) => updateRef(git, refName(ref), id, expected),
    remoteUrl: async (remote) => remoteUrl(remote),
    push: async (remote, ref, credentials) =>
      (await import("./push.ts")).push(git, remote, ref, remoteUrl(remote), credentials),
  };
}

function refs(git: GitProgram, prefix: string): Map<string, string> {
  // git matches whole components, and globs; so it is asked for the folder, and the rest is matched here.
  const folder = prefix.match(/^refs\/([^*?[\\\0]*\/)?/)?.[0] ?? "refs/";
  const lines = runGit(git, ["for-each-ref", "--format=%(refname) %(objectname)", folder]).toString().split("\n");
  return new Map(
    lines
      .slice(0, -1)
      .filter((line) => line.startsWith(prefix))
      .map((line) => line.split(" ") as [string, string]),
  );
}

function updateRef(git: GitProgram, ref: string, id: string | undefined, expected: string | undefined): boolean {
  const isAtExpected = () => refs(git, ref).get(ref) === expected;
  if (!id && !expected) return isAtExpected();
  const change = id ? [ref, plainName(id)] : ["-d", ref];
  try {
    runGit(git, ["update-ref", "--no-deref", "-m", "convtrack", ...change, expected ? plainName(expected) : ""]);
    return true;
  } catch (error) {
    if (isAtExpected()) throw error;
    return false;
  }
}
