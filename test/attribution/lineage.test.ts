/** Lines that a formatter changed, when the commits that wrote them are attributed in the same batch. */
import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { DAY, HOUR } from "../../src/text/format.ts";
import { text, Workshop } from "./workshop.ts";

const calls = (name) => [1, 2, 3].map((step) => `schedule('${name} number ${step}', options)`);
const [OURS, MORE, THEIRS] = [calls("invoice"), calls("refund"), calls("manual")];

/** A shop whose assistant has written `OURS` below a person's line. It logs each git command that convtrack runs. */
function written() {
  const shop = new Workshop({ origin: "import", files: { "app.js": text("start('application')") } });
  shop.prompt("Bill").replace("app.js", "start('application')\n", text("start('application')", ...OURS));
  shop.commitUnseen();
  const bin = shop.repo.sandbox.folder("bin");
  bin.write({ git: `#!/bin/sh\necho "$1" >> ${bin.file("log")}\nexec ${Bun.which("git")} "$@"\n` });
  chmodSync(bin.file("git"), 0o755);
  const { env } = shop.runtime.context;
  env.PATH = `${bin.path}:${env.PATH}`;
  return { shop, ran: () => bin.read("log").split("\n") };
}

/** A person adds `MORE` on main, and then the assistant does on a branch. */
function makeTwins(shop) {
  shop.git("branch", "side");
  shop.type("app.js", text(OURS[2]), text(OURS[2], ...MORE)).commitUnseen("By hand");
  shop.git("switch", "-q", "side");
  shop.wait(HOUR).prompt("Refund");
  shop.replace("app.js", text(OURS[2]), text(OURS[2], ...MORE)).commitUnseen();
  shop.git("switch", "-q", "main");
}

async function expectAfterFormatting({ shop, ran }, { blames, lines, path = "app.js" }) {
  shop.type(path, "'", '"').commitUnseen("Format");
  await shop.import();
  expect(ran().filter((command) => command === "blame")).toHaveLength(blames);
  const credited = (await shop.blame(path)).filter(({ ai }) => ai);
  expect(credited.map((line) => line.text.trim().replaceAll('"', "'"))).toEqual(lines);
}

test("follows lines past insertions, deletions and a person's copy, without git blame", async () => {
  const { shop, ran } = written();
  shop.type("app.js", "start(", text(...THEIRS, "start(").trimEnd()).commitUnseen();
  shop.type("app.js", text(THEIRS[1]), "").commitUnseen();
  shop.type("app.js", text(OURS[2]), text(OURS[2], "pause('a while')", OURS[0])).commitUnseen();
  shop.prompt("Refund").replace("app.js", text(THEIRS[0]), text(THEIRS[0], ...MORE));
  shop.commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 0, lines: [...MORE, ...OURS] });
});

test("follows them through a merge that left the file as one side had it", async () => {
  const { shop, ran } = written();
  shop.git("switch", "-qc", "side");
  shop.type("app.js", text(OURS[2]), text(OURS[2], ...THEIRS)).commitUnseen();
  shop.git("switch", "-q", "main");
  shop.repo.write({ "other.js": text("unrelated(work)") });
  shop.commitUnseen();
  shop.git("merge", "-q", "--no-edit", "side");
  await expectAfterFormatting({ shop, ran }, { blames: 0, lines: OURS });
});

test("takes nothing from the same file on a branch that was never merged", async () => {
  const { shop, ran } = written();
  makeTwins(shop);
  shop.wait(100 * DAY);
  await expectAfterFormatting({ shop, ran }, { blames: 0, lines: OURS });
});

test("asks git past a change of white space alone, which has no patch", async () => {
  const { shop, ran } = written();
  shop.type("app.js", "schedule", "  schedule").commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: OURS });
});

test("asks git past a merge of two changes to the file", async () => {
  const { shop, ran } = written();
  shop.git("switch", "-qc", "side");
  shop.prompt("Refund").replace("app.js", text(OURS[2]), text(OURS[2], ...MORE));
  shop.commitUnseen();
  shop.git("switch", "-q", "main");
  shop.type("app.js", "start(", text(...THEIRS, "start(").trimEnd()).commitUnseen();
  shop.git("merge", "-q", "--no-edit", "side");
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: [...OURS, ...MORE] });
});

test("follows them through a change of name", async () => {
  const { shop, ran } = written();
  shop.git("mv", "app.js", "main.js");
  shop.commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: OURS, path: "main.js" });
});

test("asks git about lines whose note was written before the batch", async () => {
  const { shop, ran } = written();
  await shop.import();
  shop.type("app.js", text("start('application')"), "").commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: OURS });
});

test("follows lines that bring the file back to a version with no credits", async () => {
  const { shop, ran } = written();
  shop.repo.write({ "jobs.js": text(THEIRS[0], ...MORE) });
  shop.commitUnseen();
  shop.type("jobs.js", text(...MORE), "").commitUnseen();
  shop.prompt("Restore").replace("jobs.js", text(THEIRS[0]), text(THEIRS[0], ...MORE));
  shop.commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 0, lines: MORE, path: "jobs.js" });
});

test("asks git when a person and an assistant made the same file on two branches that were merged", async () => {
  const { shop, ran } = written();
  makeTwins(shop);
  shop.git("merge", "-q", "--no-edit", "side");
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: OURS });
});

test("loses nothing to a person's copy of the file on another branch", async () => {
  const { shop, ran } = written();
  shop.git("branch", "release");
  shop.prompt("Refund").write("jobs.js", text(...MORE));
  shop.commitUnseen();
  shop.wait(100 * DAY).git("switch", "-q", "release");
  shop.git("checkout", "main", "--", "jobs.js");
  shop.commitUnseen("Backport");
  shop.git("switch", "-q", "main");
  await expectAfterFormatting({ shop, ran }, { blames: 0, lines: MORE, path: "jobs.js" });
});

test("credits nothing to an old file of the name that a person's equal one is given", async () => {
  const { shop, ran } = written();
  shop.prompt("Refund").write("jobs.js", text(...MORE));
  shop.commitUnseen();
  shop.git("rm", "-q", "jobs.js");
  shop.commitUnseen();
  shop.wait(100 * DAY).repo.write({ "mine.js": text(...MORE) });
  shop.commitUnseen();
  shop.git("mv", "mine.js", "jobs.js");
  shop.commitUnseen();
  await expectAfterFormatting({ shop, ran }, { blames: 1, lines: [], path: "jobs.js" });
});
