/** The compiled binary, with real git hooks and a played session. */
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { text } from "./workshop.ts";

const TAX = text("export function tax(amount) {", "  return amount * TAX_RATE;", "}");
const SESSION = "c3235b29-c1ae-4376-a5d8-2f2bd098aace";

/** A branch with a commit of three lines by an assistant and one by a person. */
function shop(prompt = "Add tax\nto the cart") {
  const repo = installGitHooks(new Sandbox().repo());
  repo.git("checkout", "-qb", "feature");
  const session = new ClaudeSession(repo, { id: SESSION })
    .prompt(prompt)
    .write("src/tax.js", TAX)
    .stop("It multiplies.");
  repo.flush().write({ "src/tax.js": `${TAX}// Checked against the tables\n` });
  const commit = repo.commit("Add tax");
  return { repo: repo.flush(), session, commit };
}

const credited = (repo, path = "src/tax.js") =>
  repo.json("blame", path).lines.flatMap(({ line, ai }) => (ai ? line : []));

describe("reading", () => {
  const { repo, commit } = shop("Add tax\nto the cart\x1b[2J");
  const intent = { title: "Add tax to the cart", source: "prompt" };
  const ai = { session_id: SESSION, assistant: "claude", prompt: "Add tax to the cart", intent, evidence: "exact" };

  test("blame gives each line its commit and prompt", () => {
    const { path, lines } = repo.json("blame", "tax.js", "-C", "src");
    expect(path).toBe("src/tax.js");
    expect(lines[1]).toEqual({
      line: 2,
      text: "  return amount * TAX_RATE;",
      commit,
      ai: { ...ai, model: "claude-opus-5-6" },
    });
    expect(lines[3]).toEqual({ line: 4, text: "// Checked against the tables", commit, ai: null });
    const { stdout } = repo.convtrack("blame", "src/tax.js");
    expect(stdout).toContain(`${commit.slice(0, 8)}  Add tax to the cart 2 │   return amount * TAX_RATE;`);
    expect(stdout).toEndWith("tables\n\n3 of 4 lines came from an assistant.\n");
  });

  test("why gives the whole prompt, the explanation and where to read on", () => {
    expect(repo.json("why", "src/tax.js:2:7")).toMatchObject({
      line: 2,
      commit,
      ai: { ...ai, prompt: "Add tax\nto the cart\x1b[2J" },
      explanation: "It multiplies.",
      prompt_number: 1,
      span: { start: 1, end: 3 },
      commit_subject: "Add tax",
    });
    const { stdout } = repo.convtrack("why", "src/tax.js:2");
    expect(stdout).toMatch(/^Asked +Add tax to the cart\nAssistant, after +It multiplies\.$/m);
    expect(stdout).toContain(`convtrack show ${SESSION}`);
    expect(repo.convtrack("why", "src/tax.js:4").stdout).toContain("No assistant is known");
  });

  test("log counts lines by session", () => {
    const [last, first] = repo.json("log").commits;
    expect(last).toMatchObject({ commit, subject: "Add tax", added_lines: 4, ai_lines: 3 });
    expect(last.sessions).toMatchObject([{ session_id: SESSION, ai_lines: 3, prompts: [ai.prompt] }]);
    expect(first).toMatchObject({ subject: "Start", added_lines: 1, ai_lines: 0, sessions: [] });
    expect(repo.json("log", "main..HEAD").commits).toHaveLength(1);
    expect(repo.convtrack("log").stdout).toContain("3 of 4 added lines by AI");
  });

  test("the note holds no reply", () => {
    expect(repo.git("notes", "--ref=convtrack", "show")).not.toContain("multiplies");
  });

  test.each([
    [["why", "nothing.js"], 1, "names no file or commit"],
    [["why", "main..HEAD"], 1, "names no file or commit"],
    [["why", "src"], 1, "not a file"],
    [["why", "src/tax.js:3-2"], 2, "backwards"],
    [["blame", "-L", "two", "src/tax.js"], 2, "such as 10,40"],
    [["blame", "-L", "5,6", "src/tax.js"], 1, "has 4 lines"],
    [["log", "--", "../home"], 1, "outside the repository"],
    [["why", "src/tax.js:0"], 2, "count from 1"],
    [["why", "src/tax.js:5"], 1, "has 4 lines"],
    [["blame", "nothing.js"], 1, "no file nothing.js"],
    [["blame", "-L", "1", "src"], 1, "not a file"],
    [["blame", "../home/.gitconfig"], 1, "outside the repository"],
    [["log", "nowhere..HEAD"], 1, "names no commits"],
    [["log", "--", "--output=x"], 0, "No commit changes that path"],
    [["export"], 2, "Name a format"],
    [["sync"], 1, "no remote"],
  ])("%j says what is wrong", (args, status, words) => {
    expect(repo.convtrack(...args)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(words) });
  });

  test("export writes Agent Trace records", () => {
    const [record, ...others] = repo
      .convtrack("export", "--format", "agent-trace")
      .stdout.trim()
      .split("\n")
      .map(JSON.parse);
    expect(others).toEqual([]);
    expect(record).toMatchObject({
      version: "0.1.0",
      vcs: { type: "git", revision: commit },
      tool: { name: "convtrack" },
    });
    const contributor = { type: "ai", model_id: "anthropic/claude-opus-5-6" };
    expect(record.files).toMatchObject([
      { path: "src/tax.js", conversations: [{ contributor, ranges: [{ start_line: 1, end_line: 3 }] }] },
    ]);
  });

  test("export adds to git-ai's note, and leaves it the lines that it has", () => {
    const metadata = {
      schema_version: "authorship/3.0.0",
      base_commit_sha: commit,
      prompts: {},
      humans: { h_1: { author: "Dev" } },
    };
    repo.git("notes", "--ref=ai", "add", "-m", `src/tax.js\n  h_1 2\n---\n${JSON.stringify(metadata)}`);
    expect(repo.convtrack("export", "--format", "git-ai").stderr).toContain("Wrote 1 note");
    const [ranges, json] = repo.git("notes", "--ref=ai", "show").split("\n---\n");
    expect(ranges).toMatch(/^src\/tax.js\n {2}h_1 2\n {2}s_11c3e1cdda522c::t_[0-9a-f]{14} 1,3$/);
    const agent_id = { tool: "claude", id: SESSION, model: "claude-opus-5-6" };
    expect(JSON.parse(json)).toEqual({ ...metadata, sessions: { s_11c3e1cdda522c: { agent_id } } });
    expect(repo.convtrack("export", "--format", "git-ai").stderr).toContain("Wrote 0 notes");
  });
});

test("blame reads git-ai's notes, in both of their forms", () => {
  const repo = new Sandbox().repo("shop", { "my file.js": text("one", "two", "three", "four") });
  const agent = (tool) => ({ agent_id: { tool, id: `${tool}-1`, model: "m" } });
  const metadata = {
    schema_version: "authorship/3.0.0",
    prompts: { abcdef0: agent("amp") },
    sessions: { s_1: agent("cursor") },
  };
  repo.git(
    "notes",
    "--ref=ai",
    "add",
    "-m",
    `"my file.js"\n  s_1::t_1 1,4-999999999999\n  abcdef0 2\n  h_1 3\n---\n${JSON.stringify(metadata)}`,
  );
  expect(repo.json("blame", "my file.js").lines.map(({ ai }) => ai?.assistant)).toEqual([
    "cursor",
    "amp",
    undefined,
    "cursor",
  ]);
});

test("attribution follows a commit through amend, fixup, rebase and cherry-pick", () => {
  const { repo, session } = shop();
  session.prompt("Round it").edit("src/tax.js", "amount * TAX_RATE", "Math.round(amount * TAX_RATE)").stop();
  repo.git("commit", "-qa", "--fixup=HEAD");
  repo.git("checkout", "-q", "main");
  repo.write({ "other.txt": "Elsewhere\n" }).commit("Move on");
  repo.git("rebase", "-qi", "--autosquash", "main", "feature", { env: { GIT_SEQUENCE_EDITOR: "true" } });
  repo.git("commit", "-q", "--amend", "-m", "Tax");
  repo.git("checkout", "-qb", "release", "main~");
  repo.git("cherry-pick", "feature");
  for (const branch of ["feature", "release"]) {
    const { prompts, files } = JSON.parse(repo.flush().git("notes", "--ref=convtrack", "show", branch));
    const ranges = files[0].ranges.map(({ start, end, prompt }) => [start, end, prompts[prompt].excerpt]);
    expect(ranges).toEqual([
      [1, 1, "Add tax to the cart"],
      [2, 2, "Round it"],
      [3, 3, "Add tax to the cart"],
    ]);
  }
});

test("a shell command's lines are inferred, even if it commits them", () => {
  const { repo, session } = shop();
  session
    .prompt("List the rates")
    .shell("echo 'standard rate: 20' > rates.txt && git add -A && git commit -qm Rates")
    .stop();
  expect(repo.flush().json("why", "rates.txt:1").ai).toMatchObject({ prompt: "List the rates", evidence: "inferred" });
});

test("an uncommitted file is traced before the first commit", () => {
  const repo = new Sandbox().repo("shop", null);
  new ClaudeSession(repo).prompt("Add tax").write("src/tax.js", TAX);
  expect(repo.json("why", "src/tax.js:1")).toMatchObject({ commit: null, ai: { prompt: "Add tax" } });
  expect(repo.json("log")).toEqual({ commits: [] });
});

test("a commit made with recording off never gets a note", () => {
  const { repo, session } = shop();
  session.prompt("Add duty").write("duty.js", TAX.replaceAll("TAX", "DUTY")).stop();
  repo.commit("Duty", { env: { TRACKER_ENABLED: "false" } });
  expect(credited(repo.flush(), "duty.js")).toEqual([]);
  expect(repo.json("log", "-n", "1").commits[0].ai_lines).toBe(0);
});

test("a prompt that was kept off its commit stays out of the note, through a rewrite too", () => {
  const { repo, session } = shop();
  session.prompt("Something private").write("duty.js", TAX.replaceAll("TAX", "DUTY")).stop();
  repo.commit("Duty", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  repo.git("checkout", "-q", "main");
  repo.git("cherry-pick", "feature");
  expect(repo.flush().git("log", "-p", "refs/notes/convtrack")).not.toContain("private");
  expect(repo.json("why", "duty.js:1").ai.prompt).toBe("Something private");
});

test("deleting the block in an amend takes the prompt out of the note", () => {
  const { repo } = shop("Something private");
  repo.git("commit", "-q", "--amend", { env: { GIT_EDITOR: "sh -c 'echo Tax >\"$0\"'" } });
  expect(repo.flush().git("notes", "--ref=convtrack", "show")).not.toContain("private");
  expect(credited(repo)).toEqual([1, 2, 3]);
});

test("a commit made with recording off gets no note when it is amended", () => {
  const { repo, session } = shop();
  session.prompt("Add duty").write("duty.js", TAX.replaceAll("TAX", "DUTY")).stop();
  repo.commit("Duty", { env: { TRACKER_ENABLED: "false" } });
  repo.git("commit", "-q", "--amend", "-m", "Duties");
  expect(credited(repo.flush(), "duty.js")).toEqual([]);
});

test("forget takes a prompt out of the notes and their history", () => {
  const { repo } = shop("Something private");
  expect(repo.convtrack("forget", SESSION).status).toBe(0);
  expect(credited(repo)).toEqual([]);
  expect(repo.git("log", "-p", "refs/notes/convtrack")).not.toContain("private");
  expect(repo.git("reflog", "refs/notes/convtrack")).toBe("");
});

test("notes of format 1 open in a clone that has nothing else", () => {
  const repo = new Sandbox().repo("shop", null);
  repo.git("fast-import", "--quiet", { input: repo.read(join(import.meta.dir, "../fixtures/notes-v1.fast-export")) });
  repo.git("reset", "-q", "--hard");
  const prompts = () => repo.json("blame", "src/tax.js").lines.map(({ ai }) => ai?.prompt);
  expect(prompts()).toEqual(["Add tax to the cart", "Add tax to the cart", "Add tax to the cart", undefined]);
  // Finding the lines in another commit depends on their keys meaning what they did.
  repo.git("commit", "-q", "--amend", "-m", "Reworded");
  expect(prompts()).toEqual(["Add tax to the cart", "Add tax to the cart", "Add tax to the cart", undefined]);
});
