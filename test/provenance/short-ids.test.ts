import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

const BY_TIME = ["01a2d750-0c11-7a01-8000-5e1f00000001", "01a2d750-0c11-7b52-9000-5e1f00000002"];

/** Each session makes a commit of its own. */
function committed(keys) {
  const repo = new Sandbox().repo();
  repo.convtrack("init", "--assistant", "claude");
  const commits = keys.map((id, index) => {
    new ClaudeSession(repo, { id }).prompt(`Add page ${index}`).write(`${index}.md`, `This is page ${index}\n`).stop();
    return repo.commit(`Page ${index}`);
  });
  return { repo: repo.flush(), commits };
}

test("ids that begin alike differ from commit to commit, are the same everywhere, and work when typed", () => {
  const keys = [...BY_TIME, "nightly-run-1", "nightly-run-12", "robin's run"];
  const { repo, commits } = committed(keys);
  const ids = commits.map((commit) => repo.message(commit).match(/id: (\S+),/)[1]);
  expect(ids).toEqual(["01a2d750-0c11-7a01", "01a2d750-0c11-7b52", "nightly-run-1", "nightly-run-12", "robin_s_run"]);
  expect(ids.map((id) => repo.json("show", id).session_id)).toEqual(keys);
  for (const command of [["sessions"], ["why", "1.md:1"], ["log"], ["search", "page"]])
    expect(repo.convtrack(...command).stdout).toMatch(/01a2d750-0c11-7b52(?!-)/);
  expect(repo.convtrack("forget", ids[1], "--prompt", "9").stderr).toContain(`show ${ids[1]}\``);
});

test("forget finds a block with an id of eight characters, and passes over another session's", () => {
  const { repo, commits } = committed(BY_TIME);
  const message = repo.message().replace("01a2d750-0c11-7b52", "01a2d750");
  const old = repo.git("commit-tree", "HEAD^{tree}", "-p", commits[0], "-m", message);
  repo.git("reset", "-q", old);
  const { stdout } = repo.convtrack("forget", BY_TIME[1]);
  expect(stdout).toContain(old.slice(0, 8));
  expect(stdout).not.toContain(commits[0].slice(0, 8));
  repo.git("commit", "--amend", "--no-edit");
  expect(repo.message()).not.toContain("Add page 1");
});
