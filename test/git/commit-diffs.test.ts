import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { newSandbox, PROVIDERS } from "./kinds.ts";

test.each(Object.keys(PROVIDERS))("%s: each commit has its own changes, past one that is damaged", async (provider) => {
  const repo = newSandbox().repo("shop", { "a.ts": "one\n" });
  repo.git("mv", "a.ts", ":b.ts");
  repo.commit("Move");
  repo.git("commit", "--allow-empty", "-m", "Nothing");
  const damaged = repo.write({ "lost/c.ts": "two\n" }).commit("Damaged");
  repo.write({ "d.ts": "three\n" }).commit("Last");
  const tree = repo.git("rev-parse", `${damaged}:lost`);
  rmSync(repo.file(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));

  const git = PROVIDERS[provider](repo);
  const lists = await git.commitDiffs(await git.log(await git.resolve("HEAD")));
  const names = lists.map((changes) => changes.map(({ from, path }) => (from ? `${from} to ${path}` : path)));
  expect(names).toEqual([["d.ts"], [], [], ["a.ts to :b.ts"], ["a.ts"]]);
});
