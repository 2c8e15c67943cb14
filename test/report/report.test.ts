import { expect, test } from "bun:test";
import { readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { pageOf, recordedSession, SECRET, textsIn } from "./recorded.ts";

const PROMPTS = ["Require a code at login, using [REDACTED]", "Describe it in the README"];

function expectBothChanges(page) {
  expect(textsIn(page, ".prompt")).toEqual(PROMPTS);
  expect(textsIn(page, ".change .path")).toEqual(["auth.ts", "README.md"]);
  expect(textsIn(page, ".change .level")).toEqual(["high", "low"]);
  expect(textsIn(page, ".change .reasons")[0]).toBe("adds a required parameter to login");
  expect(page).not.toContain(SECRET);
}

test("the latest session goes to a private file outside the checkout", () => {
  const { repo, sandbox } = recordedSession();
  const before = repo.git("status", "--porcelain");
  const path = repo.convtrack("report").stdout.trim();
  expect(path).toStartWith(sandbox.env.TMPDIR);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(repo.git("status", "--porcelain")).toBe(before);
  const page = readFileSync(path, "utf8");
  expectBothChanges(page);
  expect(textsIn(page, ".change .links .number")).toEqual(["1", "2"]);
  expect(textsIn(page, ".fold pre")).toEqual(["LANG=en_NZ\nTOKEN=[REDACTED]"]);
  expect(textsIn(page, ".prose strong")).toEqual(["described"]);
});

test("the store stands in for a transcript that was cut short, or is gone", () => {
  const { repo, session } = recordedSession();
  truncateSync(session.transcriptPath, readFileSync(session.transcriptPath, "utf8").indexOf("\n") + 1);
  expectBothChanges(pageOf(repo));
  rmSync(session.transcriptPath);
  const page = pageOf(repo, session.id.slice(0, 8));
  expectBothChanges(page);
  expect(textsIn(page, ".turn .diff ins")[0]).toContain("(user, code)");
  expect(textsIn(page, ".caveat")[0]).toContain("transcript is gone");
});

test("a transcript that was never recorded is enough, and is never overwritten", () => {
  const { session } = recordedSession();
  const elsewhere = new Sandbox().folder();
  const page = pageOf(elsewhere, session.transcriptPath);
  expect(textsIn(page, ".prompt")).toEqual(PROMPTS);
  expect(textsIn(page, ".change .path").sort()).toEqual(["README.md", "auth.ts"]);
  expect(elsewhere.convtrack("report", session.transcriptPath, "-o", session.transcriptPath).status).toBe(1);
});

test("a forgotten prompt does not come back from the transcript", () => {
  const { repo, session } = recordedSession();
  expect(repo.convtrack("forget", session.id, "--prompt", "1").status).toBe(0);
  const page = pageOf(repo);
  expect(textsIn(page, ".prompt")).toEqual([PROMPTS[1]]);
  expect(page).not.toContain("printenv");
});

test("a range shows its commits and AI share, with the store, from notes, and from blocks alone", () => {
  const { repo, sandbox } = recordedSession();
  repo.write({ "README.md": `${repo.read("README.md")}By hand.\n` }).commit("Require a code");
  repo.flush();
  const whole = pageOf(repo, "HEAD~1..HEAD");
  expectBothChanges(whole);
  expect(textsIn(whole, ".commit strong")).toEqual(["Require a code"]);
  expect(textsIn(whole, ".share")).toEqual(["3 of 4 lines by AI"]);
  expect(whole).toContain("printenv");

  expectBothChanges(pageOf(repo, "HEAD", { env: { PATH: "" } }));

  const clone = new Sandbox().folder();
  clone.git("clone", "-q", repo.path, ".");
  const blocks = pageOf(clone, "HEAD");
  expectBothChanges(blocks);
  expect(textsIn(blocks, ".share")).toEqual(["not recorded"]);
  expect(textsIn(blocks, ".change .links .number")).toEqual(["1", "2", "1", "2"]);

  const origin = sandbox.folder("origin.git");
  origin.git("clone", "-q", "--bare", repo.path, ".");
  repo.git("remote", "add", "origin", origin.path);
  clone.git("remote", "set-url", "origin", origin.path);
  expect([repo.convtrack("sync").status, clone.convtrack("sync", "--fetch").status]).toEqual([0, 0]);
  const env = { GITLAB_CI: "true", CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git("rev-parse", "HEAD~1") };
  const notes = pageOf(clone, { env });
  expectBothChanges(notes);
  expect(textsIn(notes, ".share")).toEqual(["3 of 4 lines by AI"]);
  expect(textsIn(notes, ".change .links .number")).toEqual(["1", "2"]);
});

test("a range leaves out prompts that were kept out of its commits, and redacts its diffs", () => {
  const { repo } = recordedSession();
  repo.write({ "key.txt": SECRET }).commit("Quietly", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  const page = pageOf(repo.flush(), "HEAD");
  expect(textsIn(page, ".change .path")).toContain("key.txt");
  expect(page).not.toContain(SECRET);
  expect(page).not.toContain("Describe it");
});

test("a name that is nothing is an error", () => {
  const repo = new Sandbox().repo();
  expect(repo.convtrack("report", "nothing")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no session, commit or transcript"),
  });
  expect(repo.convtrack("report", "nothing..HEAD").status).toBe(1);
  expect(repo.convtrack("report").status).toBe(1);
});
