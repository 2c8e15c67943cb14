import { expect, test } from "bun:test";
import { readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { ownedLines, pageOf, promptsIn, recordedSession, reportOf, SECRET } from "./recorded.ts";

const PROMPTS = ["Require a code at login, using [REDACTED]", "Describe it in the README"];

const pathsIn = ({ changes }) => changes.map(({ path }) => path);
const linksIn = ({ changes }) => changes.map(({ turns }) => turns);

function expectBothChanges(report) {
  expect(promptsIn(report)).toEqual(PROMPTS);
  expect(report.changes).toMatchObject([
    { path: "auth.ts", level: "high", breaking: true, reasons: ["adds a required parameter to `login`"] },
    { path: "README.md", level: "low" },
  ]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
}

test("the latest session goes to a private file outside the checkout", () => {
  const { repo, sandbox } = recordedSession();
  const before = repo.git("status", "--porcelain");
  const path = repo.convtrack("report").stdout.trim();
  expect(path).toStartWith(sandbox.env.TMPDIR);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(repo.git("status", "--porcelain")).toBe(before);
  const page = readFileSync(path, "utf8");
  const report = reportOf(repo);
  expect(page).toContain(JSON.stringify(report.turns));
  expect(page).not.toContain(SECRET);
  expectBothChanges(report);
  expect(report.turns.map(({ files }) => files)).toEqual([["auth.ts"], ["README.md"]]);
  expect(report.turns[0].steps[0].output).toBe("LANG=en_NZ\nTOKEN=[REDACTED]");
  expect(report.turns[1].steps.at(-1).text).toBe("It is **described**.");
});

test("the store stands in for a transcript that was cut short, or is gone", () => {
  const { repo, session } = recordedSession();
  truncateSync(session.transcriptPath, readFileSync(session.transcriptPath, "utf8").indexOf("\n") + 1);
  expectBothChanges(reportOf(repo));
  rmSync(session.transcriptPath);
  const report = reportOf(repo, session.id.slice(0, 8));
  expectBothChanges(report);
  expect(report.turns[0].steps.flatMap(({ edits = [] }) => edits)[0].diff.hunks[0].lines.at(-1)).toContain(
    "(user, code)",
  );
  expect(report.caveats[0]).toContain("transcript is gone");
});

test("a transcript that was never recorded is enough, and is never overwritten", () => {
  const { session } = recordedSession();
  const elsewhere = new Sandbox().folder();
  const report = reportOf(elsewhere, session.transcriptPath);
  expect(promptsIn(report)).toEqual(PROMPTS);
  expect(pathsIn(report).sort()).toEqual(["README.md", "auth.ts"]);
  expect(elsewhere.convtrack("report", session.transcriptPath, "-o", session.transcriptPath).status).toBe(1);
});

test("a forgotten prompt does not come back from the transcript", () => {
  const { repo, session } = recordedSession();
  expect(repo.convtrack("forget", session.id, "--prompt", "1").status).toBe(0);
  expect(promptsIn(reportOf(repo))).toEqual([PROMPTS[1]]);
  expect(pageOf(repo)).not.toContain("printenv");
});

test("a range shows its commits and AI share, with the store, from notes, and from blocks alone", () => {
  const { repo, sandbox } = recordedSession();
  repo.write({ "README.md": `${repo.read("README.md")}By hand.\n` }).commit("Require a code");
  repo.flush();
  const whole = reportOf(repo, "HEAD~1..HEAD");
  expectBothChanges(whole);
  expect(whole.commits).toMatchObject([{ subject: "Require a code", ai_lines: 3, added_lines: 4 }]);
  expect(ownedLines(whole, "auth.ts").map(([, owner]) => owner)).toEqual([1, 1]);
  expect(pageOf(repo, "HEAD")).toContain("printenv");

  expectBothChanges(reportOf(repo, "HEAD", { env: { PATH: "" } }));

  const clone = new Sandbox().folder();
  clone.git("clone", "-q", repo.path, ".");
  const blocks = reportOf(clone, "HEAD");
  expectBothChanges(blocks);
  expect(blocks.commits).toMatchObject([{ ai_lines: null }]);
  expect(linksIn(blocks)).toEqual([
    [1, 2],
    [1, 2],
  ]);

  const origin = sandbox.folder("origin.git");
  origin.git("clone", "-q", "--bare", repo.path, ".");
  repo.git("remote", "add", "origin", origin.path);
  clone.git("remote", "set-url", "origin", origin.path);
  expect([repo.convtrack("sync").status, clone.convtrack("sync", "--fetch").status]).toEqual([0, 0]);
  const env = { GITLAB_CI: "true", CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git("rev-parse", "HEAD~1") };
  const notes = reportOf(clone, { env });
  expectBothChanges(notes);
  expect(notes.commits).toMatchObject([{ ai_lines: 3, added_lines: 4 }]);
  expect(ownedLines(notes, "README.md").map(([, owner]) => owner)).toEqual([2, 2, "person"]);
  expect(linksIn(notes)).toEqual([[1], [2]]);
});

test("a range leaves out prompts that were kept out of its commits, and redacts its diffs", () => {
  const { repo } = recordedSession();
  repo.write({ "key.txt": SECRET }).commit("Quietly", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  const page = pageOf(repo.flush(), "HEAD");
  expect(pathsIn(reportOf(repo, "HEAD"))).toContain("key.txt");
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
  expect(repo.convtrack("report", "HEAD", "--json", "-o", "x").status).toBe(2);
});
