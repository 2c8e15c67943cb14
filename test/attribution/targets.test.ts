/** What `why`, `blame` and `log` can be asked about, and how they lay it out. */
import { expect, test } from "bun:test";
import { code } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";

const [TAX, TIPS, DUTY] = ["Add sales tax to the cart", "Let customers leave a tip", "Charge import duty on parcels"];
const LONG = `Rework shipping so that 送料 depends on the weight. ${"Heavy parcels cost more to send. ".repeat(60)}`;

const repo = installGitHooks(new Sandbox().repo());
const session = new ClaudeSession(repo).prompt(TAX).write("src/cart.js", code("tax")).stop();
session.prompt(DUTY).write("duty.js", code("duty")).stop();
const first = repo.flush().commit("Tax and duty");
session
  .prompt(TIPS)
  .write("src/cart.js", `${code("tax")}${code("tips")}`)
  .stop();
repo.flush().write({ "src/cart.js": `${repo.read("src/cart.js")}// Checked by hand\n` });
const second = repo.commit("Tips");
session
  .prompt(LONG)
  .write("ship.js", code("shipping".repeat(9)))
  .stop("It goes by weight now.\n".repeat(80));
repo.flush().commit(`Ship ${"by weight ".repeat(20)}`);
repo.flush();

const reasons = (target) =>
  repo.json("why", target).reasons.map(({ ai, spans }) => [ai.intent.title, ...spans.map(Object.values)]);

test("why takes a range, a file or a commit", () => {
  const [tax, tips] = [
    [TAX, ["src/cart.js", 1, 4]],
    [TIPS, ["src/cart.js", 5, 8]],
  ];
  expect(reasons("src/cart.js")).toEqual([tax, tips]);
  expect(reasons("src/cart.js:4-99")).toEqual([tips, [TAX, ["src/cart.js", 4, 4]]]);
  expect(reasons("src/cart.js#L5-L8")).toEqual([tips]);
  expect(reasons(first.slice(0, 8))).toEqual([[DUTY, ["duty.js", 1, 4]], tax]);
  expect(repo.json("why", "HEAD~")).toMatchObject({ commit: second, subject: "Tips", lines: 5, ai_lines: 4 });
  const { stdout } = repo.convtrack("why", "cart.js", "-C", "src");
  expect(stdout).toStartWith(`src/cart.js\n8 of 9 lines came from an assistant.\n\n${TAX}\n  4 lines: 1-4`);
});

test("blame -L reads numbers as git does", () => {
  const numbers = (range) => repo.json("blame", "-L", range, "src/cart.js").lines.map(({ line }) => line);
  expect(["4,5", "4,+2", "8", "8,", ",2", "8,99"].map(numbers).join(" ")).toBe("4,5 4,5 8,9 8,9 1,2 8,9");
});

test("a number may be joined to its option, and log takes a bare one, as in git", () => {
  expect(repo.json("blame", "-L4,+2", "src/cart.js").lines.map(({ line }) => line)).toEqual([4, 5]);
  expect([["-n2"], ["-1", "HEAD"]].map((args) => repo.json("log", ...args).commits.length)).toEqual([2, 1]);
  expect(repo.json("search", "-1").query).toBe("-1");
  expect(repo.convtrack("log", "--limit", "-1")).toMatchObject({ status: 2, stderr: expect.stringContaining("-1") });
});

test("log with paths lists their commits, and only the titles of their lines", () => {
  const titles = (...args) =>
    JSON.parse(repo.convtrack("log", "--json", ...args).stdout).commits.map(({ added_lines, sessions }) => [
      added_lines,
      ...sessions[0].intents.map(({ title }) => title),
    ]);
  for (const args of [["--", "src/cart.js"], ["src"], ["--", "*cart.js"], ["-C", "src", "--", "."]])
    expect(titles(...args)).toEqual([
      [5, TIPS],
      [4, TAX],
    ]);
  expect(titles(first, "--", "src", "duty.js")).toEqual([[8, TAX, DUTY]]);
});

test.each(["why ship.js:2", "why src/cart.js", "why HEAD", "blame ship.js", "log"])(
  "%s fits a screen",
  async (words) => {
    const { screen } = await atTerminal(repo, words.split(" "), { columns: 80, env: { PAGER: "cat" } });
    const rows = Bun.stripANSI(screen).trimEnd().split(/\r?\n/);
    expect(rows.length).toBeWithin(5, 25);
    expect(rows.filter((row) => Bun.stringWidth(row) > 80)).toEqual([]);
  },
);

test("--full has what the story leaves out", () => {
  const count = (...flags) => repo.convtrack("why", "ship.js:2", ...flags).stdout.match(/It goes by weight/g).length;
  expect(count()).toBeLessThan(20);
  expect(count("--full")).toBe(80);
});
