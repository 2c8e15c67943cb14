/** Cursor and VS Code cannot run without a desktop, so their documented payloads go through the lines that `init` wrote. */
import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { succeed } from "./support.ts";

function fire(folder, settings, event, payload, env) {
  const [{ command }] = JSON.parse(settings).hooks[event];
  const input = JSON.stringify({ hook_event_name: event, ...payload });
  const { status, stdout, stderr } = folder.exec(["sh", "-c", command], { input, env });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.trim();
}

test.each([
  ["the user's hooks", ["--global"], {}],
  ["hooks limited to a repository that tracks its own", [], { ".cursor/hooks.json": '{"version": 1}' }],
])("Cursor is recorded through %s, which it runs in its own folder", (_, flags, files) => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", { "cart.js": "0\n", ...files });
  succeed(repo, "init", "--assistant", "cursor", ...flags);
  const own = sandbox.folder("home/.cursor");
  const common = { conversation_id: "c1", generation_id: "g1", cursor_version: "3.0", workspace_roots: [repo.path] };
  const send = (event, fields) =>
    fire(own, own.read("hooks.json"), event, { ...common, ...fields }, { CURSOR_PROJECT_DIR: repo.path });
  expect(send("beforeSubmitPrompt", { prompt: "Fix the total" })).toBe('{"continue":true}');
  repo.write({ "cart.js": "42\n" });
  expect(
    send("afterFileEdit", { file_path: repo.file("cart.js"), edits: [{ old_string: "0", new_string: "42" }] }),
  ).toBe("{}");
  send("afterAgentResponse", { text: "It is 42 now." });
  send("stop", { status: "completed" });
  repo.flush().commit("Total");
  expect(repo.message()).toContain("Fix the total");
  expect(repo.json("sessions").sessions).toMatchObject([{ assistant: "cursor" }]);
  expect(succeed(repo, "show")).toContain("It is 42 now.");
});

test("VS Code is recorded under its own name through the file that it shares with Copilot CLI", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  succeed(repo, "init", "--assistant", "vscode");
  const common = {
    session_id: "v1",
    cwd: repo.path,
    transcript_path: `${sandbox.home}/GitHub.copilot-chat/transcripts/v1.jsonl`,
  };
  const send = (event, fields) =>
    fire(repo, repo.read(".github/hooks/convtrack.json"), event, { ...common, timestamp: new Date(), ...fields });
  send("UserPromptSubmit", { prompt: "Add notes" });
  repo.write({ "NOTES.md": "# Notes\n" });
  send("PostToolUse", {
    tool_name: "create_file",
    tool_input: { filePath: repo.file("NOTES.md"), content: "# Notes\n" },
    tool_response: "",
  });
  send("Stop", {});
  repo.flush().commit("Notes");
  expect(repo.message()).toContain("Add notes");
  expect(repo.json("sessions").sessions).toMatchObject([{ assistant: "vscode" }]);
});
