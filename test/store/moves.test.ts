import { expect, test } from "bun:test";
import { cpSync, renameSync, rmSync } from "node:fs";
import { pendingIn, promptsOn, shop } from "../support/shop.ts";

function withPendingPrompt() {
  const { sandbox, repo, session } = shop();
  session.prompt("Raise the timeout").edit("config.ts", "= 30", "= 60").stop();
  return { sandbox, repo: repo.flush() };
}

test("a repository that was moved keeps its pending prompts and uncommitted lines", () => {
  const { sandbox, repo } = withPendingPrompt();
  renameSync(repo.path, `${sandbox.root}/store`);
  const moved = sandbox.folder("store");
  moved.commit("Timeout");
  expect([promptsOn(moved), pendingIn(moved)]).toEqual([["Raise the timeout"], []]);
  expect(moved.flush().json("why", "config.ts:1").ai.prompt).toBe("Raise the timeout");
});

test("its sessions are there for the first command that asks", () => {
  const { sandbox, repo } = withPendingPrompt();
  renameSync(repo.path, `${sandbox.root}/store`);
  expect(sandbox.folder("store").json("search", "timeout").results).toHaveLength(1);
});

test("a copy takes nothing, even once the original is gone", () => {
  const { sandbox, repo } = withPendingPrompt();
  cpSync(repo.path, `${sandbox.root}/copy`, { recursive: true });
  expect([pendingIn(sandbox.folder("copy")), pendingIn(repo)]).toEqual([[], ["Raise the timeout"]]);
  rmSync(repo.path, { recursive: true });
  expect([pendingIn(sandbox.folder("copy")), pendingIn(sandbox.repo("new"))]).toEqual([[], []]);
});
