import { expect, test } from "bun:test";
import { cpSync, renameSync, rmSync } from "node:fs";
import { pendingIn, promptsOn, query, shop } from "../support/shop.ts";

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

test("so does one that went to another disk, as a copy whose original was deleted", () => {
  const { sandbox, repo } = withPendingPrompt();
  cpSync(repo.path, `${sandbox.root}/store`, { recursive: true });
  rmSync(repo.path, { recursive: true });
  const moved = sandbox.folder("store");
  moved.commit("Timeout");
  expect(promptsOn(moved)).toEqual(["Raise the timeout"]);
});

test("its sessions are there for the first command that asks", () => {
  const { sandbox, repo } = withPendingPrompt();
  renameSync(repo.path, `${sandbox.root}/store`);
  expect(sandbox.folder("store").json("search", "timeout").results).toHaveLength(1);
});

test("a new clone at its old path does not hold it back", () => {
  const { sandbox, repo } = withPendingPrompt();
  renameSync(repo.path, `${sandbox.root}/store`);
  const [moved, clone] = [sandbox.folder("store"), sandbox.repo("shop")];
  expect([pendingIn(moved), pendingIn(clone)]).toEqual([["Raise the timeout"], []]);
  expect(query(moved, "SELECT cwd FROM sessions")).toEqual([{ cwd: moved.path }]);
});

test("a commit made with recording off stays bare when a worktree is the first to notice the move", () => {
  const { sandbox, repo } = withPendingPrompt();
  repo.commit("Bare", { env: { TRACKER_ENABLED: "false" } });
  repo.git("worktree", "add", "-q", "../side");
  const side = sandbox.folder("side");
  side.write({ "a.md": "One\n" }).commit("Before");
  renameSync(repo.flush().path, `${sandbox.root}/store`);
  const moved = sandbox.folder("store");
  moved.git("worktree", "repair");
  side.write({ "a.md": "Two\n" }).commit("After");
  expect(moved.flush().json("why", "config.ts:1").ai).toBeNull();
});

test("a copy takes nothing, even once the original is gone", () => {
  const { sandbox, repo } = withPendingPrompt();
  cpSync(repo.path, `${sandbox.root}/copy`, { recursive: true });
  expect([pendingIn(sandbox.folder("copy")), pendingIn(repo)]).toEqual([[], ["Raise the timeout"]]);
  rmSync(repo.path, { recursive: true });
  expect([pendingIn(sandbox.folder("copy")), pendingIn(sandbox.repo("new"))]).toEqual([[], []]);
});
