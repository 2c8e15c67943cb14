import { afterEach, expect, test } from "bun:test";
import { toEvent } from "../../src/assistants/events.ts";
import { rows } from "../history/claude-transcript.ts";
import { setUp, stopBrains } from "../ingest/brain.ts";
import { promptsIn, reportOf } from "../report/recorded.ts";

afterEach(stopBrains);

const sentPrompts = async (run, id) => {
  const { requests } = JSON.parse((await run("ingest", id, "--dry-run", "--json")).stdout);
  return requests[0].text.match(/(?<=\[human\]\n).*/g);
};

test("a command and its expansion half a second later are one turn for ingest, the report and import", async () => {
  const { repo, session, run, flush } = setUp({ minUserTurns: 1 });
  const expansion = "Review the cart for mistakes";
  session.prompt("/review cart");
  await flush();
  const [at] = rows(repo, "SELECT at FROM prompts");
  session.fields = { timestamp: new Date(at + 500).toISOString(), promptId: undefined };
  session.note("user", expansion).say("It is fine.").stop("It is fine.");
  await flush();

  expect(await sentPrompts(run, session.id)).toEqual([expansion]);
  expect(promptsIn(reportOf(repo))).toEqual([expansion]);
  expect(repo.json("import").prompts).toBe(0);
  expect(rows(repo, "SELECT text FROM prompts")).toEqual(["/review cart"]);
});

test("a prompt that joined a forgotten turn stays out with it", async () => {
  const { repo, session, run, flush } = setUp({ minUserTurns: 1 });
  session.turn("Add a cart", "Added.").turn("Something private", "Noted.");
  await flush();
  await run("forget", session.id, "--prompt", "2");
  session.note("attachment", "", { attachment: { type: "queued_command", prompt: "And more of it" } });
  expect(await sentPrompts(run, session.id)).toEqual(["Add a cart"]);
  expect(promptsIn(reportOf(repo))).toEqual(["Add a cart"]);
});

test.each([
  [
    "codex",
    "userpromptsubmit",
    "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nAdd tax\n",
  ],
  ["gemini", "beforeagent", "<hook_context>x</hook_context>\nAdd tax\n--- Content from referenced files ---\nrate = 1"],
])("a hook of %s takes off what its transcript's parser does", (from, name, prompt) => {
  const event = toEvent({ name, from, payload: { session_id: "s", prompt } }, { platformHooks: {} });
  expect(event).toMatchObject({ assistant: from, type: "prompt", text: "Add tax" });
});
