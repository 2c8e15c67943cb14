import { expect, test } from "bun:test";
import { DAY, HOUR } from "../../src/text/format.ts";
import { text, Workshop } from "./workshop.ts";

const steps = (name, count) =>
  Array.from({ length: count }, (_, index) => `run(${name}Pipeline.step${index}, options);`);
const past = () => new Workshop({ origin: "import", files: { "app.js": text("start(application);") } });

test("of two sessions that wrote the same lines, the one just before the commit gets them", async () => {
  const shop = past()
    .prompt("Try it", "abandoned")
    .write("job.js", text(...steps("job", 12)));
  shop.repo.write({ "job.js": null });
  shop
    .wait(2 * DAY)
    .prompt("Do it", "kept")
    .write("job.js", text(...steps("job", 11)));
  shop.repo.write({ "job.js": text(...steps("job", 12)) });
  shop.commitUnseen();
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ kept: 11, abandoned: 1 });
});

test("of two that ran side by side, the one that made the commit does", async () => {
  const shop = past();
  const edit = { type: "write", path: "job.js", before: "", after: text(...steps("job", 8)) };
  const { turn } = shop.prompt("Do it", "committer").write("job.js", edit.after);
  shop.prompt("Do it", "rival").record(edit);
  shop.commitUnseen();
  Object.assign(shop, { turn }).ran("git add -A && git commit -m Work");
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ committer: 8 });
});

test("a session that repeated the work before a rebase does not take it over", async () => {
  const shop = past()
    .prompt("Do it", "author")
    .write("job.js", text(...steps("job", 8)));
  shop.commitUnseen();
  shop
    .wait(HOUR)
    .prompt("Do it again", "later")
    .record({ type: "write", path: "job.js", before: "", after: text(...steps("job", 8)) });
  shop.commitUnseen("Rebased", "--amend");
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ author: 8 });
});

test("work amended in after the author's date counts, and work after the commit does not", async () => {
  const shop = past();
  shop.repo.write({ "job.js": text(...steps("manual", 3)) });
  shop.commitUnseen();
  shop
    .wait(DAY)
    .prompt("More", "amender")
    .write("job.js", text(...steps("manual", 3), ...steps("job", 2)));
  shop.commitUnseen("Amended", "--amend");
  shop.prompt("Copy", "later").record({ type: "write", path: "job.js", before: "", after: shop.repo.read("job.js") });
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ amender: 2 });
});

/** Gives every commit but the first a new committer's date, a day later. */
function rebase(shop) {
  shop.wait(DAY).git("rebase", "-q", "--force-rebase", shop.repo.git("rev-list", "--max-parents=0", "HEAD"));
  return shop.import();
}

test("after a rebase, lines that a later commit moved stay with each commit's own session", async () => {
  const [moved, rest] = [steps("moved", 2), steps("rest", 9)];
  const shop = past();
  shop
    .prompt("Write", "writer")
    .write("job.js", text(...moved, ...rest))
    .commitUnseen();
  shop
    .prompt("Move", "mover")
    .write("job.js", text(...rest, ...moved))
    .commitUnseen();
  await rebase(shop);
  expect([await shop.sessionsOf("HEAD~"), await shop.sessionsOf()]).toEqual([{ writer: 11 }, { mover: 2 }]);
});

test("after a rebase, a person's commit is not credited to the session that later moved or rewrote its lines", async () => {
  const [moved, rest] = [steps("moved", 2), steps("rest", 9)];
  const shop = past();
  shop.repo.write({ "job.js": text(...moved, ...rest), "task.js": text(...steps("manual", 4)) });
  shop.commitUnseen();
  shop.prompt("Tidy", "later").write("job.js", text(...rest, ...moved));
  shop.write("task.js", text(...steps("manual", 4), ...steps("task", 3)), { withoutOldText: true }).commitUnseen();
  await rebase(shop);
  expect([await shop.sessionsOf("HEAD~"), await shop.sessionsOf()]).toEqual([{}, { later: 5 }]);
});

test("after a rebase, a person's test is not credited to the session that later wrote another with its set-up", async () => {
  const [setUp, own] = [steps("setUp", 6), steps("manual", 3)];
  const shop = past();
  shop.repo.write({ "job.js": text(...setUp, ...own) });
  shop.commitUnseen();
  shop
    .prompt("Test more", "later")
    .write("job.js", text(...setUp, ...own, "", ...setUp, ...steps("another", 2)))
    .commitUnseen();
  await rebase(shop);
  expect([await shop.sessionsOf("HEAD~"), await shop.sessionsOf()]).toEqual([{}, { later: 9 }]);
});

test("work that was amended in keeps what is left of it, though a person rewrote the rest", async () => {
  const shop = past();
  shop.repo.write({ "job.js": text(...steps("manual", 3)) });
  shop.commitUnseen();
  shop.prompt("More", "amender").write("job.js", text(...steps("manual", 3), ...steps("job", 8)));
  shop.repo.write({ "job.js": text(...steps("manual", 3), ...steps("job", 3)) });
  shop.commitUnseen("Amended", "--amend");
  await rebase(shop);
  expect(await shop.sessionsOf()).toEqual({ amender: 3 });
});

test("after a rebase, a person's line is not credited to the session that later put a comma after it", async () => {
  const shop = past();
  shop.repo.write({ "job.js": text("configure(", "  readSettingsFromEnvironment(process)", ")") });
  shop.commitUnseen();
  shop.prompt("More", "later");
  shop.write("job.js", text("configure(", "  readSettingsFromEnvironment(process),", "  extra", ")")).commitUnseen();
  await rebase(shop);
  expect(await shop.sessionsOf("HEAD~")).toEqual({});
});

test("a fragment of a line that was amended in just before it is found", async () => {
  const shop = past();
  shop.repo.write({ "job.js": text(...steps("manual", 3)) });
  shop.commitUnseen();
  shop.prompt("More", "first").write("job.js", text(...steps("manual", 3), ...steps("job", 2)));
  shop.prompt("Reword", "second").replace("job.js", "jobPipeline.step1", "jobPipeline.finish");
  shop.commitUnseen("Amended", "--amend");
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ first: 1, second: 1 });
});

test("a line is credited though another session's commit had the same one elsewhere in the file", async () => {
  const add = (name) => [`${name}Pipeline.step1, options);\n`, `${name}Pipeline.step1, options);\nawait settle();\n`];
  const shop = past();
  shop.repo.write({ "job.js": text(...steps("first", 8), ...steps("second", 8)) });
  shop.commitUnseen();
  const original = shop.repo.read("job.js");
  shop.prompt("Settle", "slow").write("job.js", original.replace(...add("second")));
  shop.repo.write({ "job.js": original });
  shop
    .prompt("Settle", "quick")
    .write("job.js", original.replace(...add("first")))
    .commitUnseen();
  shop.type("job.js", ...add("second")).commitUnseen();
  await shop.import();
  expect([await shop.sessionsOf("HEAD~"), await shop.sessionsOf()]).toEqual([{ quick: 1 }, { slow: 1 }]);
});

test("one short line is credited by the line that it replaced, when all its neighbours have been deleted", async () => {
  const [above, below] = [text(...steps("above", 4)), text(...steps("below", 4))];
  const shop = past();
  shop.repo.write({ "job.js": `begin();\n${above}return result;\n${below}` });
  shop.commitUnseen();
  shop.prompt("Simplify").write("job.js", `begin();\n${above}return nil;\n${below}`);
  shop.type("job.js", above, "").type("job.js", below, "").commitUnseen();
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ "session-one": 1 });
});

test("a session whose tool reports no old text keeps its file from one that repeated the work before a rebase", async () => {
  const shop = past()
    .prompt("Do it", "author")
    .write("job.js", text(...steps("job", 8)), { withoutOldText: true });
  shop.commitUnseen();
  shop.prompt("Again", "later").record({ type: "write", path: "job.js", before: "", after: text(...steps("job", 8)) });
  await rebase(shop);
  expect(await shop.sessionsOf()).toEqual({ author: 8 });
});

test("a short edit that waited over a weekend is credited to the session that committed it", async () => {
  const shop = past().prompt("Do it").write("app.js", text("start(application);", "wait();"));
  shop.wait(3 * DAY).repo.write({ "lock.txt": text(...steps("generated", 9)) });
  shop.commitUnseen();
  await shop.ran("git commit -am Work").import();
  expect(await shop.sessionsOf()).toEqual({ "session-one": 1 });
});

test("a clock that is a few seconds ahead loses nothing", async () => {
  const shop = past().prompt("Do it");
  shop.repo.write({ "job.js": text(...steps("job", 3)) });
  shop.commitUnseen();
  shop.wait(-50_000).record({ type: "write", path: "job.js", before: "", after: shop.repo.read("job.js") });
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({ "session-one": 3 });
});

test("an old session is not credited with an idiom that it shares with a commit", async () => {
  const idiom = ["if (error) {", "  throw new PipelineFailure(error.message);", "}"];
  const shop = past()
    .prompt("Try it")
    .write("app.js", text(...steps("old", 9), ...idiom));
  shop.wait(9 * DAY).repo.write({ "app.js": text(...steps("manual", 9), ...idiom) });
  shop.commitUnseen();
  await shop.import();
  expect(await shop.sessionsOf()).toEqual({});
});

test.each([".claude/worktrees/gone/src/job.js", "job.js"])(
  "an edit filed under %s is found in src/job.js",
  async (path) => {
    const shop = past()
      .prompt("Do it")
      .record({ type: "write", path, before: "", after: text("go();") });
    shop.repo.write({ "src/job.js": text("go();") });
    shop.commitUnseen();
    await shop.import();
    expect(await shop.credited("src/job.js")).toEqual([1]);
  },
);

test("a second import looks only at what is new, and totals count a squashed branch once", async () => {
  const shop = past();
  shop.git("checkout", "-qb", "feature");
  shop
    .prompt("Do it")
    .write("job.js", text(...steps("job", 4)))
    .commitUnseen();
  shop.git("checkout", "-q", "main");
  shop.git("merge", "--squash", "feature");
  shop.commitUnseen("Squashed");
  const totals = { commits: 1, attributedCommits: 1, addedLines: 4, aiLines: 4, warnings: [] };
  expect(await shop.import()).toEqual(totals);

  const examined = [];
  const onProgress = (_, total) => examined.push(total);
  expect(await shop.import(onProgress)).toEqual(totals);
  shop
    .prompt("More", "next")
    .write("more.js", text(...steps("more", 2)))
    .commitUnseen();
  expect(await shop.import(onProgress)).toMatchObject({ commits: 2, addedLines: 6, aiLines: 6 });
  expect(examined).toEqual([1]);
});

test("a file that was moved before its first commit keeps its credit, though a person wrote most of it", async () => {
  const shop = past()
    .prompt("Do it")
    .write("job.js", text("work(queue);", "flush(logs);", "close(pool);"));
  shop.repo.write({ "job.js": null, "task.js": shop.repo.read("job.js") + text(...steps("manual", 9)) });
  shop.commitUnseen();
  await shop.import();
  expect(await shop.credited("task.js")).toEqual([1, 2, 3]);
});
