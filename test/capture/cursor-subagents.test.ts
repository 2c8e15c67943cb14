import { expect, test } from "bun:test";
import { code, rows } from "../history/claude-transcript.ts";
import { CursorChats } from "../history/cursor-chats.ts";
import { pendingIn, promptsOn, shop } from "../support/shop.ts";

function start() {
  const { repo, sandbox } = shop();
  const send = (id, event, more) => {
    const payload = {
      conversation_id: id,
      generation_id: `${id}-turn`,
      workspace_roots: [repo.path],
      transcript_path: null,
      ...more,
    };
    repo.convtrack("hook", event, "--from", "cursor", { input: JSON.stringify(payload) });
  };
  const edit = (id, name) => {
    repo.write({ [`${name}.ts`]: code(name) });
    send(id, "afterFileEdit", {
      file_path: repo.file(`${name}.ts`),
      edits: [{ old_string: "", new_string: code(name) }],
    });
  };
  send("main", "beforeSubmitPrompt", { prompt: "Add the totals" });
  return { repo, sandbox, send, edit };
}

const SESSIONS = "SELECT key FROM sessions ORDER BY 1";

test("a subagent's work is the running turn's, and its reply and end are not", () => {
  const { repo, send, edit } = start();
  edit("child", "net");
  send("child", "afterAgentResponse", { text: "Report to the parent" });
  send("child", "stop");
  expect(
    rows(
      repo.flush(),
      "SELECT count(*) FROM spans JOIN prompts ON prompts.id = prompt_id WHERE ended_at IS NULL AND reply IS NULL",
    ),
  ).toEqual([1]);
  send("main", "stop");
  // One in the background goes on while another chat is at work.
  send("other", "beforeSubmitPrompt", { prompt: "Explain zones" });
  edit("child", "gross");
  repo.commit("Totals");
  expect([promptsOn(repo), pendingIn(repo), rows(repo.flush(), SESSIONS)]).toEqual([
    ["Add the totals"],
    ["Explain zones"],
    ["main", "other"],
  ]);
});

test.each(["database", "folder"])("of two running chats, Cursor's %s says whose the subagent is", (source) => {
  const { repo, sandbox, send, edit } = start();
  send("other", "beforeSubmitPrompt", { prompt: "Explain zones" });
  if (source === "folder")
    sandbox.folder(sandbox.home).write({ ".cursor/projects/shop/agent-transcripts/main/subagents/child.jsonl": "" });
  else
    new CursorChats(repo)
      .chat("middle", [], { subagentInfo: { parentComposerId: "main" } })
      .chat("child", [], { subagentInfo: { parentComposerId: "middle" } });
  edit("child", "net");
  repo.commit("Totals");
  expect([promptsOn(repo), rows(repo.flush(), SESSIONS)]).toEqual([["Add the totals"], ["main", "other"]]);
});

test.each(["has started", "names its transcript", "is in the database", "might be either's"])(
  "a chat with no prompt that %s is not taken for a subagent",
  (sign) => {
    const { repo, send, edit } = start();
    if (sign === "has started") send("own", "sessionStart");
    if (sign === "names its transcript")
      send("own", "postToolUse", { tool_name: "Read", transcript_path: repo.file("own.jsonl") });
    if (sign === "is in the database") new CursorChats(repo).chat("own", []);
    if (sign === "might be either's") send("other", "beforeSubmitPrompt", { prompt: "Explain zones" });
    edit("own", "net");
    repo.commit("Totals");
    expect(promptsOn(repo)).toEqual([]);
    expect(rows(repo.flush(), SESSIONS)).toContain("own");
  },
);

test.each(["main", "child"])("a commit from the shell of %s carries the session", (id) => {
  const { repo } = start();
  repo.write({ "notes.md": "By hand\n" }).commit("Notes", { env: { CURSOR_CONVERSATION_ID: id } });
  expect(promptsOn(repo)).toEqual(["Add the totals"]);
});
