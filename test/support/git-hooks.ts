import { chmodSync } from "node:fs";
import { binary } from "./sandbox.ts";

export function installGitHooks(repo) {
  for (const name of ["prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"]) {
    repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\nexec ${binary} hook ${name} "$@"\n` });
    chmodSync(repo.file(`.git/hooks/${name}`), 0o755);
  }
  return repo;
}
