import { expect, test } from "bun:test";
import { readConversation } from "../../src/conversation/read-conversation.ts";
import { sessionByKey } from "../../src/store/find-sessions.ts";
import { Store } from "../../src/store/store.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { ClaudeTranscript, code, MARCH, rows } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

const PROMPTS = "SELECT text FROM prompts ORDER BY at, id";

function refuse(transcript, words) {
  const content = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`;
  transcript.call("Bash", { command: "make" });
  const block = { type: "tool_result", tool_use_id: transcript.callId, is_error: true, content };
  return transcript.record("user", { message: { role: "user", content: [block] } });
}

function start(options) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  shop.convtrack("init", "--assistant", "claude");
  const transcript = new ClaudeTranscript(sandbox, shop.path, options);
  return { shop, transcript, session: new ClaudeSession(shop, { id: transcript.id }) };
}

test.each(["during", "after"])(
  "a refusal's words are on a commit made %s the turn, redacted, and stored once",
  (when) => {
    const { shop, transcript, session } = start();
    const stop = () => {
      session.stop();
      shop.flush();
    };
    session.prompt("Add tax");
    refuse(transcript.prompt("Add tax", session.promptId), "Round down, password=hunter2abc9");
    session.write("tax.ts", code("tax"));
    if (when === "after") stop();
    shop.commit("Tax");
    if (when === "during") stop();
    expect(shop.git("log", "-1", "--format=%B")).toMatch(/• Add tax\n {2}• Round down, password=\[REDACTED/);
    expect(shop.json("import").prompts).toBe(0);
    expect(rows(shop, PROMPTS)).toHaveLength(2);
    expect(rows(shop, "SELECT * FROM pending")).toEqual([]);
    expect(shop.json("search", "round").results).toHaveLength(1);
  },
);

test("a refusal does not take the row of a later prompt with the same words", () => {
  const { shop, transcript, session } = start();
  session.prompt("Add tax");
  refuse(transcript.prompt("Add tax", session.promptId), "no");
  session.prompt("no");
  transcript.prompt("no", session.promptId);
  session.stop();
  shop.flush();
  expect(rows(shop, PROMPTS)).toEqual(["Add tax", "no", "no"]);
});

test("forgotten words stay out of the store, and out of the result that held them", async () => {
  const { shop, transcript } = start({ at: MARCH });
  refuse(transcript.prompt("Add tax").write("tax.ts", code("tax")), "Ask Marguerite first");
  expect(shop.json("import").prompts).toBe(2);
  shop.convtrack("forget", transcript.id, "--prompt", "2");
  transcript.prompt("Add tips");
  shop.json("import");
  expect(rows(shop, PROMPTS)).toEqual(["Add tax", "Add tips"]);

  const context = shop.context();
  const store = new Store(context);
  const conversation = {
    session: sessionByKey(store, transcript.id),
    transcript: await openTranscript(transcript.path),
    redact: (text) => text,
  };
  const { turns } = await readConversation({ context, store }, conversation, (item) => item, { tools: true });
  store.close();
  expect(turns[0].steps.map(({ call }) => call.tool)).toEqual(["Write"]);
  expect(JSON.stringify(turns)).not.toContain("Marguerite");
});

test.each([
  ["keeps each turn's own id beside it", { turnPromptId: "first" }, 500],
  ["keeps no other id", {}, 60_000],
])("a fork that rewrites `promptId`, and %s, loses and doubles nothing", (_, own, age) => {
  const { shop, transcript } = start();
  const timestamp = new Date(Date.now() - age).toISOString();
  transcript.record("user", {
    promptId: "first",
    ...own,
    timestamp,
    message: { role: "user", content: "First thing" },
  });
  const fork = new ClaudeTranscript(shop.sandbox, shop.path);
  const session = new ClaudeSession(shop, { id: fork.id }).prompt("Now add tax");
  fork.append({ ...transcript.lines[0], sessionId: fork.id, promptId: session.promptId });
  fork.prompt("Now add tax", session.promptId);
  session.stop();
  shop.flush();
  shop.json("import");
  expect(rows(shop, "SELECT text, key FROM prompts JOIN sessions ON sessions.id = session_id ORDER BY at")).toEqual([
    ["First thing", transcript.id],
    ["Now add tax", fork.id],
  ]);
});
