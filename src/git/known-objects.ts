import { type GitProgram, tryGit } from "./program.ts";

/** A partial clone would ask its remote for a missing object, and so send it a word that may be a secret. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

/** Those of some hexadecimal words that are an object's id, or begin one. Any that git does not answer for is left out. */
export function knownObjects(git: GitProgram, words: string[]): string[] {
  const options = { input: `${words.join("\n")}\n`, env: OFFLINE, timeoutMs: 2000 };
  const answers = tryGit(git, ["cat-file", "--batch-check=known"], options).stdout.toString().split("\n");
  return words.filter((_, index) => answers[index] === "known");
}
