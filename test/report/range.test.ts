import { expect, test } from "bun:test";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FILES, importedHistory, PLAN } from "./history.ts";
import { ownedLines, pageOf, promptsIn, reportOf, SECRET } from "./recorded.ts";

const history = importedHistory();
const review = reportOf(history, "HEAD~1..HEAD");
const owners = (report, path) => ownedLines(report, path).map(([, owner]) => owner);
const four = (owner) => Array(4).fill(owner);
const subjects = ({ commits }, ids) => ids.map((id) => commits.find(({ commit }) => commit === id).subject);
const hooked = (files) => installGitHooks(new Sandbox().repo("shop", files));

test("imported turns are whole, distinct and in time order, and the chat between them stays out", () => {
  expect(promptsIn(review)).toEqual([PLAN, "yes", "Remove the legacy total and its old file", "yes"]);
  expect(review.turns.map(({ commits }) => subjects(review, commits))).toEqual([
    ["Lay out pricing"],
    ["Add tax"],
    ["Drop the legacy total"],
    ["Add shipping"],
  ]);
  expect(review.turns[1].intent).toMatchObject({ source: "proposal", title: expect.stringContaining("sales tax") });
  expect(review.turns[0]).toMatchObject({ excerpted: false, paths: FILES });
  expect(review.steps[review.turns[0].prompt_id].filter(({ type }) => type === "call")).toHaveLength(9);
  expect(pageOf(history, "HEAD~1..HEAD")).not.toContain("Zanzibar");
});

test("every added line says whose it is, and so does every removed one", () => {
  expect(owners(review, "tax.js")).toEqual([...four(2), ...four("unrecorded")]);
  expect(owners(review, "shipping.js")).toEqual(four(4));
  expect(owners(review, "api.js")).toEqual(four(3));
  expect(owners(review, "old.js")).toEqual(four(3));
  expect(owners(review, "older.js")).toEqual(four("unrecorded"));
});

test("each high change leads to its prompts or its commits", () => {
  const high = review.changes.filter(({ level }) => level === "high");
  expect(high[0]).toMatchObject({ breaking: true, kinds: expect.arrayContaining(["api"]) });
  expect(high.map(({ path, turns, commits }) => [path, turns, subjects(review, commits)])).toEqual([
    ["api.js", [3], ["Drop the legacy total"]],
    ["old.js", [3], ["Drop the legacy total"]],
    ["older.js", [], ["Add duty"]],
  ]);
});

test("a merge is explained by the commits that it brought", () => {
  expect(reportOf(history, "HEAD")).toMatchObject({ title: "Merge pricing", changes: review.changes });
});

test("a person's lines are theirs, a prompt whose lines are gone is no file's, and a move keeps its authors", () => {
  const repo = hooked({ "api.js": code("legacy") + code("kept"), "logo.bin": "\0a" });
  const session = new ClaudeSession(repo)
    .prompt("Add a draft")
    .edit("api.js", code("kept"), code("kept") + code("draft"));
  session.stop().prompt("Add the tax").write("tax.js", code("tax")).stop();
  repo.write({ "tax.js": `${code("tax")}export const rate = 15;\n` }).commit("Tax");
  repo.flush().git("mv", "tax.js", "levy.js");
  repo.write({ "api.js": code("kept"), "logo.bin": "\0b", "go.sum": code("sum") }).commit("Tidy");
  const report = reportOf(repo.flush(), "HEAD~2..HEAD");
  expect(owners(report, "levy.js")).toEqual([...four(2), "person"]);
  expect(owners(report, "api.js")).toEqual(four("person"));
  expect(owners(report, "go.sum")).toEqual(four("unrecorded"));
  for (const path of ["api.js", "logo.bin"]) {
    const { turns, commits } = report.changes.find((change) => change.path === path);
    expect([turns, subjects(report, commits)]).toEqual([[], ["Tidy"]]);
  }
});

test("a recorded turn's deletions are its own, unless its prompt was withheld", () => {
  const repo = hooked({ "a.js": code("one") + code("two") + code("three") });
  const session = new ClaudeSession(repo).prompt("Remove the first").edit("a.js", code("one"), "").stop();
  repo.commit("First");
  session.prompt("Remove Zanzibar").edit("a.js", code("three"), "").stop();
  repo.commit("Quietly", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  const report = reportOf(repo.flush(), "HEAD~2..HEAD");
  expect(owners(report, "a.js")).toEqual([...four(1), ...four("assistant")]);
  expect(JSON.stringify(report)).not.toContain("Zanzibar");
});

test("in a clone, two go-aheads in the same words stay two turns, with notes or with blocks alone", () => {
  const repo = hooked({ "README.md": "# Shop\n" });
  const session = new ClaudeSession(repo).prompt("Review the totals").stop("Shall I add the sales tax?");
  session.prompt("yes").write("tax.js", code("tax")).stop("Done. Shall I add the shipping fee as well?");
  repo.commit("Tax");
  session.prompt("yes").write("shipping.js", code("shipping")).stop();
  repo.commit("Shipping");
  for (const refs of ["refs/heads/*:refs/heads/*", "refs/*:refs/*"]) {
    const clone = new Sandbox().repo("clone", null);
    clone.git("fetch", "-qu", repo.flush().path, refs);
    const report = reportOf(clone, "HEAD~2..HEAD");
    const agreed = report.turns.filter(({ prompt }) => prompt === "yes");
    expect(agreed.map(({ intent }) => intent.title)).toEqual([
      expect.stringContaining("tax"),
      expect.stringContaining("shipping"),
    ]);
    expect(report.changes.find(({ path }) => path === "shipping.js").turns).toContain(agreed[1].number);
    expect(promptsIn(report)).toEqual(["Review the totals", "yes", "yes"]);
  }
});

test("a changed secret shows as a change, and as neither value", () => {
  const repo = new Sandbox().repo("shop", { "key.txt": `${SECRET}\n` });
  repo.write({ "key.txt": `${SECRET.replace("A1", "Z9")}\n` }).commit("Rotate");
  expect(ownedLines(reportOf(repo, "HEAD"), "key.txt").map(([line]) => line)).toEqual(["-[REDACTED]", "+[REDACTED]"]);
});

test("a range with much tool output stays small", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, repo.path, { at: MARCH }).prompt("Add the tax");
  for (let n = 0; n < 800; n++) {
    transcript.call("Bash", { command: `make ${n}` });
    const content = [{ type: "tool_result", tool_use_id: transcript.callId, content: `built part ${n}\n`.repeat(400) }];
    transcript.record("user", { message: { role: "user", content } });
  }
  transcript.write("tax.js", code("tax"));
  commitAt(repo.write({ "tax.js": code("tax") }), transcript.at + 1000);
  repo.json("import");
  const page = pageOf(repo, "HEAD");
  expect(page).toContain("built part 799");
  expect(page.length).toBeLessThan(2e6);
});

test("a range's cost is in its report only if pull requests may have it", () => {
  expect(review.cost).toBeUndefined();
  const repo = importedHistory();
  repo.sandbox.configure({ costInPullRequests: true, prices: { "claude-opus-5-6": { input: 10, output: 10 } } });
  const logged = repo.json("log").commits.reduce((sum, { cost_usd }) => sum + cost_usd, 0);
  expect(logged).toBeGreaterThan(0);
  expect(reportOf(repo, "HEAD").cost.cost_usd).toBeCloseTo(logged, 4);
});

test("an imported edit that one commit took does not explain a later removal of the same lines", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null);
  commitAt(repo.write({ "a.js": code("one") + code("two") }), MARCH - 9e8);
  const edit = { file_path: repo.file("a.js"), old_string: code("one"), new_string: "" };
  const transcript = new ClaudeTranscript(sandbox, repo.path, { at: MARCH }).prompt("Remove the first function");
  transcript.call("Edit", edit).result();
  const first = commitAt(repo.write({ "a.js": code("two") }), transcript.at + 1000);
  commitAt(repo.write({ "a.js": code("one") + code("two") }), transcript.at + 60_000, "Take it back");
  commitAt(repo.write({ "a.js": "" }), transcript.at + 120_000, "Remove both by hand");
  repo.json("import");
  expect(
    reportOf(repo, "HEAD~3..HEAD").commits.filter(({ turns, commit }) => turns.length > 0 && commit !== first),
  ).toEqual([]);
});
