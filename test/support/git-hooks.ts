import { chmodSync } from "node:fs";

export function installGitHooks(repo) {
  for (const name of ["prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"]) {
    repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\nexec ${repo.sandbox.binary} hook ${name} "$@"\n` });
    chmodSync(repo.file(`.git/hooks/${name}`), 0o755);
  }
  return repo;
}
