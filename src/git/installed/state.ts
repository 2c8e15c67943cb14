/** What the installed git says of itself, its settings and a repository's refs. */
import { isPlainName } from "../names.ts";
import { fieldsOf, type GitProgram, gitLine, runGit, tryGit } from "../program.ts";
import { outputLines } from "./output.ts";

/** As in 2.54. */
export const versionOf = (git: GitProgram): string => gitLine(git, ["version"])?.match(/\d+\.\d+/)?.[0] ?? "0.0";

export const configValue = (git: GitProgram, key: string): string | undefined =>
  isPlainName(key) ? gitLine(git, ["config", "--get", key]) : undefined;

/** Every value of `core.hooksPath`, but for one that an assistant sets in the environment of its own commands. */
export const hooksPaths = (git: GitProgram): string[] =>
  fieldsOf(
    tryGit(git, ["config", "--path", "-z", "--get-all", "core.hooksPath"], { env: { GIT_CONFIG_COUNT: "0" } }).stdout,
  );

export const headCommit = (git: GitProgram): string => runGit(git, ["rev-parse", "HEAD"]).toString();

export const remoteNames = (git: GitProgram): string[] => outputLines(runGit(git, ["remote"]));

export const upstreamRemote = (git: GitProgram): string | undefined =>
  configValue(git, `branch.${gitLine(git, ["branch", "--show-current"])}.remote`);

/** The id of each ref whose full name has a prefix. */
export function readRefs(git: GitProgram, prefix: string): Map<string, string> {
  // git matches whole components, and globs; so it is asked for the folder, and the rest is matched here.
  const folder = prefix.match(/^refs\/([^*?[\\\0]*\/)?/)?.[0] ?? "refs/";
  const lines = outputLines(runGit(git, ["for-each-ref", "--format=%(refname) %(objectname)", folder]));
  return new Map(lines.filter((line) => line.startsWith(prefix)).map((line) => line.split(" ") as [string, string]));
}

/** What the credential helper has saved for a URL. Nobody is asked. */
export function storedPassword(git: GitProgram, { href }: URL): string | undefined {
  const options = { input: `url=${href}\n\n`, env: { GIT_ASKPASS: "", GCM_INTERACTIVE: "never" }, timeoutMs: 20_000 };
  const { stdout } = tryGit(git, ["-c", "credential.interactive=false", "credential", "fill"], options);
  return stdout.toString().match(/^password=(.+)/m)?.[1];
}
