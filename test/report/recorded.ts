import { writeFileSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Claude, jsonl } from "../transcript/records.ts";

export const SECRET = ["ghp", "_", "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"].join("");

/** Two turns, seen by the hooks and written to a transcript. The first breaks `login`, and the second edits the README. */
export function recordedSession({ second = "Describe it in the README", reply = "It is **described**." } = {}) {
  const sandbox = new Sandbox();
  const repo = installGitHooks(
    sandbox.repo("shop", { "README.md": "# Shop\n", "auth.ts": "export function login(user) {}\n" }),
  );
  const session = new ClaudeSession(repo, { transcriptPath: `${sandbox.root}/transcript.jsonl` });
  const claude = new Claude({ sessionId: session.id, cwd: repo.path });
  const records = [];
  const turn = (prompt, path, before, after, answer, ...calls) => {
    session.prompt(prompt);
    repo.flush();
    records.push(claude.user(prompt, { promptId: session.promptId, timestamp: new Date().toISOString() }));
    for (const call of calls) records.push(claude.call(...call));
    records.push(
      claude.call("Edit", { file_path: repo.file(path), old_string: before, new_string: after }, "Updated."),
    );
    records.push(claude.assistant(answer));
    session.edit(path, before, after).stop(answer);
  };
  turn(`Require a code at login, using ${SECRET}`, "auth.ts", "(user)", "(user, code)", "Login takes a code.", [
    "Bash",
    { command: "printenv" },
    `LANG=en_NZ\nTOKEN=${SECRET}`,
  ]);
  turn(second, "README.md", "# Shop\n", "# Shop\n\nLogin needs a code.\n", reply);
  writeFileSync(session.transcriptPath, jsonl(records));
  repo.flush();
  return { sandbox, repo, session };
}

/** The page that `convtrack report` prints. */
export function pageOf(folder, ...args) {
  const { status, stdout, stderr } = folder.convtrack("report", "-o", "-", ...args);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** The data of that page. */
export const reportOf = (folder, ...args) => folder.json("report", ...args);

export const promptsIn = ({ turns }) => turns.map(({ prompt }) => prompt);

/** Each added or removed line of a file in a range's report, with its turn's number or else its author's kind. */
export function ownedLines({ changes }, path) {
  const { diff, authors, line_authors } = changes.find((change) => change.path === path);
  const lines = diff.hunks.flatMap((hunk) => hunk.lines).filter((line) => line[0] !== " ");
  return lines.map((line, index) => [line, authors[line_authors[index]].turn ?? authors[line_authors[index]].kind]);
}
