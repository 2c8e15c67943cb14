import { expect, test } from "bun:test";
import { version } from "../../package.json";
import { COMMANDS, loadGroups } from "../../src/cli/groups.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { shop } from "../support/shop.ts";

test("--version and --help go to stdout, and every command has help with examples", () => {
  const folder = new Sandbox().folder();
  expect(folder.convtrack("--version").stdout).toBe(`convtrack ${version}\n`);
  const overview = folder.convtrack("--help").stdout;
  for (const name of COMMANDS.keys()) {
    expect(overview).toContain(`\n  ${name} `);
    expect(folder.convtrack(name, "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples") });
  }
});

test("every example names only options that its command has", async () => {
  for (const { name, options = {}, examples } of (await loadGroups()).flatMap((group) => group.commands)) {
    const used = Object.keys(examples)
      .filter((line) => line.startsWith(name))
      .flatMap((line) => line.split(/ (?:--|\|) /)[0].match(/ --[a-z-]+/g) ?? []);
    for (const flag of used) expect(` ${Object.keys(options).join(" ")}`).toContain(flag);
  }
});

test.each([
  [["sesions"], 2, "Did you mean `convtrack sessions`?"],
  [["status", "--dry-run"], 2, "Unknown option `--dry-run`"],
  [["sessions", "--limit", "many"], 2, "--limit takes a whole number"],
  [["status"], 1, "is not in a git repository"],
  [["show", "abc"], 1, "No session begins with abc"],
  [["-C", "nowhere", "status"], 1, "There is no folder"],
])("%j exits %d and says what is wrong", (args, status, message) => {
  expect(new Sandbox().folder().convtrack(...args)).toEqual({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("a session is named by any unique prefix, even one that looks like a number", () => {
  const { repo, sandbox } = shop();
  for (const id of ["0012e345-a", "0012e399-b"]) new ClaudeSession(repo, { id }).prompt(`In ${id}`);
  expect(sandbox.folder().json("show", "0012e34", "-C", repo.path).session_id).toBe("0012e345-a");
  expect(repo.convtrack("show", "0012").stderr).toContain("More than one session begins with 0012");
});

test("status, sessions and show have their documented keys", () => {
  const { repo, session } = shop();
  session
    .prompt("Raise it")
    .tool("Read", { file_path: repo.file("notes.md") })
    .edit("config.ts", "= 30", "= 60")
    .shell("true")
    .stop();
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d$/);
  const own = { session_id: session.id, assistant: "claude", started_at: time };
  expect(repo.json("status")).toMatchObject({
    repo_path: repo.path,
    branch: "main",
    total_uncommitted_prompts: 1,
    sessions: [{ ...own, prompts: [{ timestamp: time, text: "Raise it" }] }],
    git_files_changed: ["config.ts"],
    git_diff_stat: "1 file changed, 1 insertion(+), 1 deletion(-)",
  });
  expect(repo.json("sessions")).toMatchObject({
    repo_path: repo.path,
    sessions: [{ ...own, branch: "main", last_active: time, total_prompts: 1, uncommitted_prompts: 1 }],
  });
  const commit_hash = repo.commit("Raise");
  expect(repo.json("show")).toMatchObject({
    ...own,
    prompt_count: 1,
    prompts: [{ text: "Raise it", committed: true, commit_hash }],
    files_written: ["config.ts"],
    files_read: ["notes.md"],
    tools_used: { Read: 1, Edit: 1, Bash: 1 },
    bash_commands_sample: ["true"],
  });
});

test("sessions lists this repository's, or with --all everyone's", () => {
  const { repo, session, sandbox } = shop();
  session.prompt("Here");
  new ClaudeSession(sandbox.repo("other")).prompt("There");
  const listed = (...args) => repo.json("sessions", ...args).sessions.map((each) => each.first_prompt);
  expect([listed(), listed("--all"), listed("--all", "--limit", "1")]).toEqual([
    ["Here"],
    ["There", "Here"],
    ["There"],
  ]);
});

test("a prompt cannot send an escape sequence to the terminal", () => {
  const { repo, session } = shop();
  session.prompt("red \x1b[31m title \x1b]0;x\x07 end").edit("config.ts", "= 30", "= 60").stop("\x1b[2J");
  for (const command of ["status", "sessions", "show"])
    expect(repo.convtrack(command).stdout).toMatch(/^[^\x1b\x07]*red[^\x1b\x07]*$/);
});

test.skipIf(!Bun.which("bash"))("bash completes commands and their options", () => {
  const complete = (...words) =>
    new Sandbox()
      .folder()
      .exec([
        "bash",
        "-c",
        `eval "$(${binary} completions bash)"; COMP_WORDS=(convtrack ${words.join(" ")}); COMP_CWORD=${words.length}; _convtrack; echo "\${COMPREPLY[@]}"`,
      ]).stdout;
  expect([complete("sess"), complete("sessions", "--l")]).toEqual(["sessions\n", "--limit\n"]);
});
