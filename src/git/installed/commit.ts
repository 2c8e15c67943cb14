import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder } from "../../system/files.ts";
import type { Checkout } from "../checkout.ts";
import { plainName, treePath } from "../names.ts";
import { type GitProgram, gitLine, runGit, withConfig, withEnv } from "../program.ts";
import type { NewCommit } from "../provider.ts";
import { sortForCommit } from "../work-tree.ts";
import { emptyTree } from "./objects.ts";
import { ignored } from "./work.ts";

/** A signing program may wait for a passphrase that nobody is there to type. */
const SIGNING_TIMEOUT_MS = 120_000;

export function commit(git: GitProgram, checkout: Checkout, draft: NewCommit, scratch: string): string | undefined {
  const parent = draft.parent && plainName(draft.parent);
  const tree = writeTree(git, checkout, draft, scratch);
  if (tree === (parent ? gitLine(git, ["rev-parse", "--verify", `${parent}^{tree}`]) : emptyTree(git))) return;
  const { name, email } = draft.author;
  const knowsUser = gitLine(withConfig(git, { "user.useConfigOnly": "true" }), ["var", "GIT_COMMITTER_IDENT"]);
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    ...(!knowsUser && { GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email }),
  };
  const signs = gitLine(git, ["config", "--type=bool", "commit.gpgSign"]) === "true";
  const args = ["commit-tree", ...(signs ? ["-S"] : []), ...(parent ? ["-p", parent] : []), tree];
  const input = draft.message.replace(/\n?$/, "\n");
  return runGit(git, args, { input, env, timeoutMs: SIGNING_TIMEOUT_MS }).toString().trim();
}

/** Builds the tree in an index of its own, so that filters apply and the user's index is never opened for writing. */
function writeTree(
  base: GitProgram,
  checkout: Checkout,
  { parent, paths, files = {} }: NewCommit,
  scratch: string,
): string {
  const sorted = sortForCommit(checkout, paths.map(treePath), ignored(base, checkout, paths));
  const folder = mkdtempSync(join(makePrivateFolder(scratch), "index-"));
  const git = withConfig(withEnv(base, { GIT_INDEX_FILE: join(folder, "index") }), {
    "core.splitIndex": "false",
    "core.fsmonitor": "false",
    "core.sparseCheckout": "false",
    "core.hooksPath": folder,
  });
  const update = (flags: string[], entries: string[]) => {
    if (entries.length) runGit(git, ["update-index", "-z", ...flags], { input: `${entries.join("\0")}\0` });
  };
  try {
    if (parent) runGit(git, ["read-tree", parent]);
    update(["--force-remove", "--stdin"], sorted.gone);
    update(["--add", "--remove", "--replace", "--stdin"], [...sorted.files, ...sorted.repositories]);
    const given = Object.entries(files).map(([path, input]) => {
      const id = runGit(git, ["hash-object", "-w", "--stdin", `--path=${treePath(path)}`], { input });
      return `100644 ${id.toString().trim()}\t${path}`;
    });
    update(["--index-info"], given);
    return runGit(git, ["write-tree"]).toString().trim();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
