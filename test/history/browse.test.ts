import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { HOUR } from "../../src/text/format.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "./claude-transcript.ts";

const PLAN = "# Round the tax to cents\n\nUse the quokka rule for halves.";
const WIDE = "修复登录页面的超时问题并且重试".repeat(8);

function history() {
  const repo = new Sandbox().repo();
  const tax = new ClaudeTranscript(repo.sandbox, repo.path, { id: "a1b2c3d4", at: MARCH })
    .prompt("What does the README say about shipping?")
    .call("Read", { file_path: repo.file("README.md") })
    .result()
    .reply("Nothing.")
    .prompt("Add tax to the total of an order")
    .call("ExitPlanMode", { plan: PLAN })
    .result({ plan: PLAN })
    .reply("Writing the tax function with a wombat guard.")
    .write("src/tax.ts", code("tax"))
    .typedInMidTurn("Keep the numbat export")
    .reply("The tax is added.");
  const commit = commitAt(repo.write({ "src/tax.ts": code("tax") }), MARCH + HOUR, "Add tax");
  const fields = { gitBranch: "a-branch-with-a-rather-long-name" };
  new ClaudeTranscript(repo.sandbox, repo.path, { id: "e5f6a7b8", at: MARCH + 2 * HOUR, fields })
    .prompt(WIDE)
    .write("src.md", `\t${WIDE}\n`)
    .reply(WIDE, { model: "claude-sonnet-4-5-20250929-with-a-long-name" });
  repo.json("import");
  rmSync(tax.path);
  return { repo: repo.flush(), commit };
}

const { repo, commit } = history();

test("a session goes by the title of its main work, and can be found by branch or file", () => {
  const [, tax] = repo.json("sessions").sessions;
  expect(tax.first_prompt).toContain("shipping");
  expect(tax.title).toMatch(/tax/);
  const ids = (folder, ...flags) => folder.json("sessions", ...flags).sessions.map((each) => each.session_id);
  expect(ids(repo, "--branch", "main")).toEqual(["a1b2c3d4"]);
  expect(ids(repo, "--file", "src")).toEqual(["a1b2c3d4"]);
  expect(ids(repo, "--file", ".")).toEqual(["e5f6a7b8", "a1b2c3d4"]);
  expect(ids(repo.sandbox.folder(repo.file("src")), "--file", "tax.ts")).toEqual(["a1b2c3d4"]);
  expect(ids(repo, "--branch", "main", "--file", "src.md")).toEqual([]);
});

test("show lists the commits of an imported session, and paths from the repository's root", () => {
  expect(repo.json("show", "a1b2")).toMatchObject({
    commits: [{ commit_hash: commit, subject: "Add tax", prompt_numbers: [2] }],
    files_read: ["README.md"],
    files_written: ["src/tax.ts"],
  });
  expect(repo.convtrack("show", "a1b2").stdout).toContain(`Commits\n   ${commit.slice(0, 8)} Add tax\n`);
});

test("show --turn gives a whole turn, in order, without its transcript", () => {
  const { stdout } = repo.convtrack("show", "a1b2", "--turn", "2");
  expect(stdout).toMatch(
    /Add tax to the total.*plan.*quokka.*assistant said.*wombat.*Wrote src\/tax.ts\n +\+ export function tax.*numbat.*The tax is added.*Commit \w+ Add tax/s,
  );
  expect(stdout).not.toContain("shipping");
  const numbers = (range) => repo.json("show", "a1b2", "--turn", range).turns.map((turn) => turn.number);
  expect([numbers("1-99"), numbers("3")]).toEqual([[1, 2], [2]]);
  const statuses = ["0", "2-1", "x", "4"].map((range) => repo.convtrack("show", "a1b2", "--turn", range).status);
  expect(statuses).toEqual([2, 2, 2, 1]);
});

test("read takes a bare id, and reads the store once the transcript is gone", () => {
  expect(repo.convtrack("read", "e5f6a7b8").stdout).toMatch(/^<user_1>.*<assistant_2>/s);
  const { stdout, stderr } = repo.convtrack("read", "a1b2c3d4");
  expect(stdout).toMatch(/^<user_1>\nWhat does the README.*Add tax to the total.*The tax is added/s);
  expect(stderr).toContain("The transcript is gone");
  expect(repo.convtrack("read", "a1b2", "--tools", "--last", "1").stdout).toMatch(/^<write_1>\n.*src\/tax.ts/);
});

test("search finds plans, remarks and decisions, until they are forgotten", () => {
  const { repo } = history();
  const found = (word) => repo.json("search", word).results;
  expect(found("quokka")).toMatchObject([{ prompt_number: 2, matched: "plan" }]);
  expect(found("wombat")).toMatchObject([{ matched: "step" }]);
  expect(found("numbat")).toMatchObject([{ decision: "correction" }]);
  repo.json("forget", "a1b2", "--prompt", "2");
  expect(found("quokka")).toEqual([]);
  expect(readFileSync(`${repo.sandbox.data}/store.db`).includes("quokka")).toBe(false);
});

test("search falls back to the turns with the most of the words, and says so", () => {
  expect(repo.json("search", "tax", "order").partial).toBe(false);
  const { partial, results } = repo.json("search", "why", "order", "total", "lacks", "tax");
  expect([partial, results[0].prompt_number, results[0].missing]).toEqual([true, 2, ["why", "lacks"]]);
  expect(repo.convtrack("search", "order", "zebra").stdout).toMatch(/^No turn has every word.*without: zebra\n$/s);
  expect(repo.json("search", "zebra", "okapi")).toMatchObject({ partial: false, results: [] });
});

test.each([61, 80, 100])("output fits a terminal of %d columns, and is paged", async (columns) => {
  const commands = [["sessions"], ["stats"], ["show"], ["show", "--turn", "1"], ["search", "登录"]];
  for (const command of commands) {
    const { status, screen } = await atTerminal(repo, command, { columns, env: { PAGER: "cat; echo paged" } });
    expect([status, screen.split("\n").filter((line) => Bun.stringWidth(line) > columns)]).toEqual([0, []]);
    expect(screen).toEndWith("\npaged\n");
  }
});
