import { writeFileSync } from "node:fs";
import { commitAt } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Claude, jsonl, timestamp } from "../transcript/records.ts";
import { SECRET } from "./recorded.ts";

export const HOSTILE =
  '</script><img src=x onerror="alert(1)"> [here](javascript:alert(2)) ![](http://127.0.0.1:9/x.png) \u001b[31m\u202e<!--';

const USAGE = { model: "claude-sonnet-4-5", usage: { input_tokens: 100_000, output_tokens: 0 } };

/**
 * Two imported sessions. The first plans. The second carries the plan out in
 * turn 1, is corrected in prompt 2, writes eight files in turn 3, is hostile in turn 4, and then chats.
 */
export function importedSessions() {
  const sandbox = new Sandbox();
  const auth = "// Sign in\n\nexport function login(user) {}\n";
  const repo = sandbox.repo("shop", null);
  repo.write({ "auth.ts": auth });
  commitAt(repo, timestamp(), "Start");
  const plan = "# Require a code at login\n\n1. Add the `code` parameter";
  const planner = new Claude({ cwd: repo.path });
  const planned = [
    planner.user("Anyone can log in with only a name"),
    planner.call("ExitPlanMode", { plan }, "User has approved your plan."),
  ];
  const claude = new Claude({ cwd: repo.path });
  const files = Object.fromEntries(
    [..."abcdefgh"].map((name) => [`parts/${name}-part.ts`, `export const ${name} = 1;\n`]),
  );
  const edit = { file_path: repo.file("auth.ts"), old_string: "login(user) {}", new_string: "login(user, code) {}" };
  const path = (session) => `${sandbox.root}/${session.id}.jsonl`;
  const records = [
    claude.user(
      `Implement the following plan:\n\n${plan}\n\nIf you need specific details from before exiting plan mode, read the full transcript at: ${path(planner)}`,
      { planContent: plan },
    ),
    claude.assistant({ type: "thinking", thinking: `${"The callers must change too. ".repeat(8)}Perhaps a zebra.` }),
    claude.call("Bash", { command: "printenv" }, `LANG=en_NZ\nTOKEN=${SECRET}`),
    claude.queued("Call it code, not pin"),
    claude.call("Edit", edit, "Updated."),
    claude.assistant("Login takes a **code**.", USAGE),
    claude.user("Split the shop into parts"),
    Object.entries(files).map(([name, content]) =>
      claude.call("Write", { file_path: repo.file(name), content }, "Done.", { toolUseResult: { type: "create" } }),
    ),
    claude.assistant("There are eight parts.", { ...USAGE, usage: { input_tokens: 50_000, output_tokens: 0 } }),
    claude.user(HOSTILE),
    claude.call(HOSTILE, { text: HOSTILE }, HOSTILE),
    claude.assistant(`${HOSTILE}\n\n<script>alert(3)</script>\n\n| a |\n|---|\n| ${"wide".repeat(40)} |`),
    claude.assistant(`${">".repeat(20_000)} deep`),
    Array.from({ length: 8 }, (_, index) => [
      claude.user(`Tell me about topic ${index}`),
      claude.assistant("A paragraph.\n\n".repeat(8)),
    ]),
  ];
  writeFileSync(path(planner), jsonl(planned));
  writeFileSync(path(claude), jsonl(records));
  repo.write({ ...files, "auth.ts": auth.replace(edit.old_string, edit.new_string) });
  commitAt(repo, timestamp(), "Require a code");
  const { status, stderr } = repo.convtrack("import", path(planner), path(claude));
  if (status !== 0) throw new Error(stderr);
  return { repo, id: claude.id, plannerId: planner.id, transcript: path(claude), plannerTranscript: path(planner) };
}
