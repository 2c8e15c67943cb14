import { type GitProgram, offline, tryGit } from "./program.ts";

/** Those of some hexadecimal words that are an object's id, or begin one. Any that git does not answer for is left out. */
export function knownObjects(git: GitProgram, words: string[]): string[] {
  const options = { input: `${words.join("\n")}\n`, timeoutMs: 2000 };
  // A word may be a secret, which no remote must be asked about.
  const answers = tryGit(offline(git), ["cat-file", "--batch-check=known"], options).stdout.toString().split("\n");
  return words.filter((_, index) => answers[index] === "known");
}
