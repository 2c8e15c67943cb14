import { expect, test } from "bun:test";
import { DAY, HOUR } from "../../src/text/format.ts";
import { stats } from "../../src/usage/stats.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { countByBlame, randomHistory } from "./survival-histories.ts";
import { text, Workshop } from "./workshop.ts";

const calls = (name, count = 4) => Array.from({ length: count }, (_, step) => `schedule('${name} ${step}', options)`);
const [OURS, MORE, THEIRS] = [calls("invoice"), calls("refund"), calls("manual")];

const statsOf = ({ runtime, checkout }, request) => stats(runtime, { checkout, survival: true, ...request });
const totals = async (shop, request) => (await statsOf(shop, request)).survival.total;
const brief = (row) => [row.committed_lines, row.merged_lines, row.surviving_lines];
const ours = async (shop) => brief((await totals(shop)).ai);

/** An assistant has committed four lines, on `branch`. */
async function begun(branch = "main") {
  const shop = new Workshop({ files: { "old.js": text(...calls("old")) } }).wait(HOUR);
  shop.git("switch", "-qC", branch);
  await shop
    .prompt("Bill")
    .write("app.js", text(...OURS))
    .commit();
  return shop;
}

test.each(Array.from({ length: Number(process.env.SURVIVAL_SEEDS ?? 3) }, (_, index) => index + 1))(
  "agrees with git blame on generated history %d",
  async (seed) => {
    const shop = await randomHistory(seed);
    const expected = countByBlame(shop);
    const { ai, other, unrecorded } = await totals(shop);
    const rest = Object.fromEntries(Object.keys(expected.rest).map((key) => [key, other[key] + unrecorded[key]]));
    expect({ ai, rest }).toMatchObject(expected);
    expect(expected.ai.merged_lines).toBeGreaterThan(0);
  },
);

test("a line counts as changed only within 30 days, and only once HEAD is 30 days later", async () => {
  const shop = await begun();
  await shop
    .wait(29 * DAY)
    .type("app.js", text(OURS[0]), "")
    .commit();
  // Time that passes with no commit may only mean that the clone has not been updated.
  shop.wait(2 * DAY);
  expect((await totals(shop)).ai).toMatchObject({ surviving_lines: 3, aged_lines: 0, change_rate: null });
  await shop.type("app.js", text(OURS[1]), text(...THEIRS)).commit();
  expect(await totals(shop)).toMatchObject({
    ai: { survival_rate: 0.5, aged_lines: 4, changed_lines: 1, change_rate: 0.25 },
    other: { surviving_lines: 4, survival_rate: 1, aged_lines: 0 },
  });
});

test("a reformatted line is the same line, of the same age, whoever wrote it", async () => {
  const shop = await begun();
  shop.repo.write({ "mine.js": text(...THEIRS) });
  await shop.commit();
  shop.wait(40 * DAY);
  for (const path of ["app.js", "mine.js", "old.js"]) shop.type(path, "'", '"');
  await shop.commit();
  await shop.type("app.js", text(OURS[0].replaceAll("'", '"')), "").commit();
  const [june, july] = (await statsOf(shop)).survival.by_month;
  expect(june.ai).toMatchObject({ merged_lines: 4, surviving_lines: 3, aged_lines: 4, changed_lines: 0 });
  expect(june.ai).toMatchObject({ written_lines: 4, written_committed_lines: 4 });
  expect([june.other, july.ai, july.other].map(brief)).toEqual([
    [4, 4, 4],
    [4, 0, 0],
    [8, 0, 0],
  ]);
  expect(await shop.credited("app.js")).toHaveLength(3);
});

test("lines that a formatter splits or joins survive as blame has them", async () => {
  const shop = await begun();
  const split = text("schedule(", "  'invoice 0',", "  options,", ")");
  await shop.type("app.js", text(OURS[0]), split).commit();
  expect(await shop.credited("app.js")).toHaveLength(7);
  expect((await totals(shop)).ai).toMatchObject({ surviving_lines: 7, survival_rate: 1 });
  await shop.type("app.js", split, text(OURS[0])).commit();
  expect((await totals(shop)).ai).toMatchObject({ surviving_lines: 4, survival_rate: 1 });
});

test("an unmerged branch is committed, and neither survives nor is lost", async () => {
  const shop = await begun("topic");
  expect(await ours(shop)).toEqual([4, 4, 4]);
  shop.git("switch", "-q", "main");
  expect((await totals(shop)).ai).toMatchObject({ committed_lines: 4, merged_lines: 0, survival_rate: null });
});

test.each([
  ["a squash", ["merge --squash topic", "commit -m Both"]],
  ["a pick", ["cherry-pick topic"]],
  ["a pick and then a merge", ["cherry-pick topic", "merge --no-edit topic"]],
  ["a pick that the original takes in", ["cherry-pick topic", "switch topic", "merge --no-edit main"]],
  ["a pick onto another branch", ["cherry-pick topic", "switch topic"]],
  ["a rebase", ["switch -c copy topic", "rebase main"]],
])("work counts once after %s", async (_, commands) => {
  const shop = await begun("topic");
  shop.git("switch", "-q", "main");
  shop.commitUnseen("Meanwhile");
  for (const command of commands) shop.git(...command.split(" "));
  expect(await ours(shop)).toEqual([4, 4, 4]);
  expect((await statsOf(shop)).by_model).toMatchObject([{ ai_lines: 4, surviving_ai_lines: 4 }]);
});

test("lines that a merge throws away are lost", async () => {
  const shop = await begun("topic");
  shop.git("switch", "-q", "main");
  shop.git("merge", "-sours", "--no-edit", "topic");
  expect(await ours(shop)).toEqual([4, 4, 0]);
});

test("drafts are written but not committed, and generated files count for nobody", async () => {
  const shop = await begun();
  shop
    .prompt("Refund")
    .write("jobs.js", text(...calls("draft")))
    .write("jobs.js", text(...MORE));
  shop.write("vendor/lib.js", text(...calls("vendored"))).write("api.js", text(...calls("api")));
  shop.repo.write({ ".git/info/attributes": "api.js linguist-generated\n" });
  expect((await totals(shop)).ai).toMatchObject({ written_lines: 12, written_committed_lines: 4 });
  await shop.commit();
  expect((await totals(shop)).ai).toMatchObject({ written_lines: 12, commit_rate: 0.6667, surviving_lines: 8 });
  shop.prompt("More").write("later.js", text(...THEIRS));
  expect((await totals(shop)).ai).toMatchObject({ written_lines: 16, commit_rate: 0.5, surviving_lines: 8 });
});

test("a bracket that git takes for the old one is the assistant's, and the old one is nobody's new line", async () => {
  const [old, mended] = ["  return lookUp('first', everything)", "  return findAll(limit, sorted)"];
  const shop = new Workshop({ files: { "app.js": text("function first() {", old, "}") } }).wait(HOUR);
  const second = text("", "function second(count) {", "  return report('second', count)", "}");
  shop.prompt("Mend").replace("app.js", old, mended);
  await shop.replace("app.js", text(mended, "}"), text(mended, "}") + second).commit();
  expect(await shop.credited("app.js")).toEqual([2, 4, 5, 6, 7]);
  const { ai, other } = await totals(shop);
  expect([ai, other].map(brief)).toEqual([
    [5, 5, 5],
    [0, 0, 0],
  ]);
  await shop.type("app.js", second, "").commit();
  // Git sees another bracket go, so this one counts neither as lost nor as surviving.
  expect(await ours(shop)).toEqual([5, 4, 1]);
});

test("a later run reads only the new commits, and gives what a first run would", async () => {
  const shop = await begun();
  const progress = [];
  const run = () => statsOf(shop, { onProgress: (done, total) => progress.push(`${done}/${total}`) });
  await shop
    .prompt("Refund")
    .write("jobs.js", text(...MORE))
    .commit();
  await run();
  await run();
  await shop.type("app.js", text(OURS[0]), "").commit();
  const later = await run();
  expect(progress).toEqual(["1/2", "2/2", "1/1"]);
  for (const table of ["survival", "line_sources", "written_lines"]) shop.runtime.store.run(`DELETE FROM ${table}`);
  expect(await run()).toEqual(later);
});

test("a shallow clone says what it could not follow, until it is deepened", async () => {
  const shop = await begun();
  await shop.type("app.js", text(OURS[0]), "").commit();
  const clone = shop.repo.sandbox.folder("clone");
  clone.git("clone", "-q", "--depth=2", `file://${shop.repo.path}`, ".");
  clone.git("fetch", "-q", "origin", "refs/notes/*:refs/notes/*");
  const shallow = clone.json("stats", "--survival");
  expect(shallow.total).toMatchObject({ ai_lines: 4, surviving_ai_lines: null });
  expect(shallow.survival).toMatchObject({ unfollowed_commits: 1, total: { ai: { survival_rate: null } } });
  expect(clone.convtrack("stats", "--survival").stdout).toContain("git fetch --unshallow");
  clone.git("fetch", "-q", "--unshallow");
  expect(clone.json("stats", "--survival").total).toMatchObject({ surviving_ai_lines: 3 });
});

test("the command gives the figures as a view, JSON and CSV, under the filters", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null);
  expect(repo.json("stats", "--survival").total.surviving_ai_lines).toBe(0);
  commitAt(repo.write({ "old.ts": code("old") }), MARCH - DAY);
  new ClaudeTranscript(sandbox, repo.path, { at: MARCH }).prompt("Add tax").write("tax.ts", code("tax"));
  commitAt(repo.write({ "tax.ts": code("tax") }), MARCH + HOUR);
  commitAt(repo.write({ "tax.ts": code("tax").replace(/.*\n/, ""), "mine.ts": code("mine") }), MARCH + 40 * DAY);
  repo.json("import");

  const run = (...args) => repo.convtrack("stats", "--survival", ...args).stdout;
  const json = (...args) => repo.json("stats", "--survival", ...args);
  const left = repo.json("blame", "tax.ts").lines.filter(({ ai }) => ai).length;
  expect(left).toBe(3);
  expect(run()).toMatch(/^assistants +4 +4 +3 +75\.0% +0\.0% of 4\nnot recorded +4 +4 +4 +100\.0% +too young$/m);
  expect(run("--by", "session")).toMatch(/^Total .* 3 +75\.0%$/m);
  expect(run("--csv")).toMatch(
    /,merged_ai_lines,surviving_ai_lines,aged_ai_lines,changed_ai_lines\s+2026-03,.*,4,3,4,0\s/,
  );
  expect(json().by_month.map((row) => row.surviving_ai_lines)).toEqual([3, 0]);
  expect(json("--by", "branch").by_branch).toMatchObject([{ surviving_ai_lines: 3 }]);
  expect(json("--since", "2026-04").survival.total.ai).toMatchObject({ written_lines: 0, merged_lines: 0 });
  expect(json("--assistant", "codex").survival.total).toMatchObject({
    ai: { merged_lines: 0 },
    unrecorded: { merged_lines: 4 },
  });
  expect(sandbox.folder().json("stats", "--survival", "--all").survival).toEqual(json().survival);
  expect(repo.json("stats").total).not.toHaveProperty("surviving_ai_lines");
});
