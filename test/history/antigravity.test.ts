import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { pathToFileURL } from "node:url";
import { HOUR } from "../../src/text/format.ts";
import { Sandbox } from "../support/sandbox.ts";
import { query } from "../support/shop.ts";
import { jsonl } from "../transcript/records.ts";
import { code, commitAt, MARCH, rows } from "./claude-transcript.ts";

const asks = (words, before = "", after = "") => ({
  source: "USER_EXPLICIT",
  type: "USER_INPUT",
  content: `${before}<USER_REQUEST>\n${words}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nThe time.\n</ADDITIONAL_METADATA>${after}`,
});
const responds = (content, ...calls) => ({
  type: "PLANNER_RESPONSE",
  content,
  tool_calls: calls.map(([name, args]) => ({ name, args })),
});
const result = (content = "", more = {}) => ({
  type: "GENERIC",
  content: `Created At: then\nCompleted At: now\n${content}`,
  ...more,
});
const write = (TargetFile, CodeContent) => ["write_to_file", { TargetFile, CodeContent, Overwrite: false }];
const numbered = (steps, at = MARCH) =>
  steps.map((step, index) => ({
    step_index: index,
    source: "MODEL",
    status: "DONE",
    created_at: new Date(at + index * 1000).toISOString(),
    ...step,
  }));

function start() {
  const sandbox = new Sandbox();
  const app = sandbox.folder(`${sandbox.home}/.gemini/antigravity-cli`);
  const save = (id, steps, name = "transcript_full") =>
    app.write({ [`brain/${id}/.system_generated/logs/${name}.jsonl`]: jsonl(steps) });
  return { repo: sandbox.repo(), app, save };
}

const PROMPTS = "SELECT text FROM prompts ORDER BY at";

test("a conversation gives its folder, title, model, tokens, answers, plan, tasks and lines", () => {
  const { repo, app, save } = start();
  using summaries = new Database(app.file("conversation_summaries.db"));
  summaries.run("CREATE TABLE conversation_summaries (conversation_id, title, workspace_uris, parent_conversation_id)");
  summaries.run("INSERT INTO conversation_summaries VALUES ('a1', 'Rates', ?, '')", [
    JSON.stringify([pathToFileURL(repo.path)]),
  ]);
  const [plan, tasks] = ["implementation_plan.md", "task.md"].map((name) => app.file(`brain/a1/${name}`));
  const review = `Comments on artifact URI: ${pathToFileURL(plan)}\n\nSelection:\n>One\n\nComment: "In cents"\n\nThe user has approved this document.\n\n\n`;
  save(
    "a1",
    numbered([
      asks(
        "Plan the shipping rates",
        "",
        "\n<USER_SETTINGS_CHANGE>\nThe user changed setting `Model Selection` from None to Gemini 3.5 Flash (High). Say nothing.\n</USER_SETTINGS_CHANGE>",
      ),
      { source: "SYSTEM", type: "CONVERSATION_HISTORY" },
      responds("", ["ask_question", { questions: [{ question: "Which rate?" }] }]),
      result("A1: Flat"),
      responds("", write(plan, "# Flat rates\nOne fee."), [
        "replace_file_content",
        { TargetFile: plan, TargetContent: "fee", ReplacementContent: "price" },
      ]),
      result(),
      result(),
      asks("", review),
      responds("", write(tasks, "- `[/]` Write the total\n- `[ ]` Test it\n")),
      result(),
      responds("Writing the total.", write(repo.file("rates.ts"), code("rates"))),
      result("Created file"),
      { ...responds("Done."), input_tokens: 10, cache_read_tokens: 90, output_tokens: 5 },
    ]),
  );
  commitAt(repo.write({ "rates.ts": code("rates") }), MARCH + HOUR);
  expect(repo.json("import")).toMatchObject({ sessions: 1, edits: 1, failures: [] });
  expect(rows(repo, PROMPTS)).toEqual([
    "Plan the shipping rates",
    "Flat (asked: Which rate?)",
    "Implement the following plan: Flat rates\n\nIn cents",
  ]);
  expect(query(repo, "SELECT key, title, model, cwd FROM sessions")).toEqual([
    { key: "a1", title: "Rates", model: "Gemini 3.5 Flash (High)", cwd: repo.path },
  ]);
  expect(rows(repo, "SELECT text FROM remarks ORDER BY at")).toEqual([
    "# Flat rates\nOne price.",
    "Write the total",
    "Writing the total.",
  ]);
  expect(repo.json("blame", "rates.ts").lines.map(({ ai }) => ai?.assistant)).toEqual(Array(4).fill("antigravity"));
  expect(repo.json("stats").total).toMatchObject({ input_tokens: 10, cache_read_tokens: 90, output_tokens: 5 });
  expect(repo.convtrack("read", "--user").stdout).toContain("Plan the shipping rates");
  expect(repo.json("import").transcripts.read).toBe(0);
});

test("results find their calls though they are out of order, past a gap, or missing", () => {
  const { repo, save } = start();
  const file = (name) => write(repo.file(`${name}.ts`), code(name));
  const failure = (step_index) => result("Encountered error in step execution", { status: "ERROR", step_index });
  save(
    "a1",
    numbered([
      asks("Write them all"),
      result("Created file", { step_index: 5 }),
      { ...responds("", file("a"), file("b"), file("c")), step_index: 1 },
      failure(4),
      result("Created file", { step_index: 2 }),
      { ...responds("", file("d"), file("e")), step_index: 6 },
      result("Created file", { step_index: 8 }),
      { ...responds("", ["run_command", { CommandLine: "false", Cwd: repo.path }]), step_index: 9 },
      result("\n\t\t\t\tThe command failed with exit code: 1", { step_index: 10 }),
    ]),
  );
  repo.json("import");
  expect(rows(repo, "SELECT path FROM edits ORDER BY 1")).toEqual(["a.ts", "c.ts", "e.ts"]);
  expect(rows(repo, "SELECT failed FROM calls WHERE kind = 'shell'")).toEqual([1]);
});

test("the shorter file is decoded, gives no text that was cut, and counts once beside the full one", () => {
  const { repo, app, save } = start();
  const ReplacementChunks = [{ TargetContent: "# Shop", ReplacementContent: "# The shop" }];
  const steps = (args) =>
    numbered([
      asks("Rename it"),
      responds("", ["multi_replace_file_content", args({ TargetFile: repo.file("README.md"), ReplacementChunks })]),
      result(),
      responds("", ["write_to_file", args({ TargetFile: repo.file("long.ts"), CodeContent: code("long") })]),
      result(),
    ]);
  const encode = (value) => JSON.stringify(value).replace(/longTotal.*/, "\n<truncated 90 bytes>");
  save(
    "a1",
    steps((args) => Object.fromEntries(Object.entries(args).map(([name, value]) => [name, encode(value)]))),
    "transcript",
  );
  repo.json("import");
  expect(rows(repo, "SELECT after FROM edits")).toEqual(["# The shop"]);
  save(
    "a1",
    steps((args) => args),
  );
  repo.json("import", app.path);
  expect([rows(repo, PROMPTS), rows(repo, "SELECT after FROM edits")]).toEqual([
    ["Rename it"],
    ["# The shop", code("long")],
  ]);
});

test("a subagent is known from its parent's transcript, and the folder from the prompt log", () => {
  const { repo, app, save } = start();
  app.write({ "history.jsonl": jsonl([{ display: "Delegate", workspace: repo.path, conversationId: "a1" }]) });
  save(
    "a1",
    numbered([
      asks("Delegate the total"),
      responds("", ["invoke_subagent", { Subagents: [{ Role: "Totals", Prompt: "A brief" }] }]),
      result('Created the following subagents:\n{\n  "conversationId":  "b2"\n}'),
    ]),
  );
  save(
    "b2",
    numbered([asks("A brief"), responds("", write(repo.file("net.ts"), code("net"))), result()], MARCH + 5000),
  );
  repo.json("import");
  expect(query(repo, "SELECT text, path FROM prompts LEFT JOIN edits ON prompt_id = prompts.id")).toEqual([
    { text: "Delegate the total", path: "net.ts" },
  ]);
  expect(repo.convtrack("read", "--tools", "--subagents").stdout).toContain("net.ts");
});
