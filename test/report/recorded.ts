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

/** The text of each element that matches. */
export function textsIn(page, selector) {
  const texts = [];
  const collect = {
    element: () => void texts.push(""),
    text: ({ text }) => void texts.push(texts.pop() + text),
  };
  new HTMLRewriter().on(selector, collect).transform(page);
  return texts;
}
