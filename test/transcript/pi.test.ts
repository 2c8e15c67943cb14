import { expect, test } from "bun:test";
import { openTranscript } from "../../src/transcript/open.ts";
import { itemsAt, itemsOf, jsonl, ofType, outline, saved, timestamp } from "./records.ts";

const header = (more) => ({ type: "session", version: 3, id: "s1", timestamp: timestamp(), cwd: "/shop", ...more });

/** Entries, each the child of the one before unless it names its `parentId`. */
function session(...entries) {
  let leaf = null;
  return [
    header(),
    ...entries.flat().map((entry, index) => {
      const record = { type: "message", id: `e${index}`, parentId: leaf, timestamp: timestamp(), ...entry };
      leaf = record.id;
      return record;
    }),
  ];
}

const text = (words) => [{ type: "text", text: words }];
const user = (words, more, typedAt = 9e12) => ({
  message: { role: "user", content: text(words), timestamp: typedAt },
  ...more,
});
const reply = (words, more, usage) => ({
  message: { role: "assistant", content: text(words), model: "m1", usage },
  ...more,
});
const call = (id, name, input, result) => [
  { message: { role: "assistant", content: [{ type: "toolCall", id, name, arguments: input }] } },
  { message: { role: "toolResult", toolCallId: id, content: text("ok"), ...result } },
];

test("only the path to the last entry stands, even if it goes back to a branch that was left", async () => {
  const records = session(
    [
      user("One"),
      reply("1", { id: "fork" }),
      user("Two"),
      ...call("c", "bash", { command: "ls" }),
      reply("2", { id: "left" }),
    ],
    [user("Other", { parentId: "fork" }), reply("3"), user("Back", { parentId: "left" })],
  );
  const all = ["prompt: One", "reply: 1", "prompt: Two", "bash ls => ok", "reply: 2"];
  all.push("(rewound) prompt: Other", "(rewound) reply: 3", "prompt: Back");
  expect(outline(await itemsOf(records))).toEqual(all);
  const last = { count: 2, matches: () => true };
  expect(outline(await itemsOf(records, { markRewound: true, last }))).toEqual(all.slice(-2));
});

test("going back to a tool's result takes back what followed it", async () => {
  const records = session(
    [user("One"), ...call("c", "bash", { command: "ls" }), reply("1")],
    user("Two", { parentId: "e2" }),
  );
  expect(outline(await itemsOf(records))).toEqual([
    "prompt: One",
    "bash ls => ok",
    "(rewound) reply: 1",
    "prompt: Two",
  ]);
});

test("a new root takes everything back, and a damaged line takes nothing", async () => {
  const again = session(user("One"), reply("1"), user("Two", { parentId: null }));
  expect(outline(await itemsOf(again))).toEqual(["(rewound) prompt: One", "(rewound) reply: 1", "prompt: Two"]);
  const damaged = session(user("One"), reply("1"), user("Two")).with(2, '{"type":"mess');
  expect(outline(await itemsOf(damaged))).toEqual(["prompt: One", "prompt: Two"]);
});

const change = { oldText: "a", newText: "b" };
test.each([[change], [{ edits: [change] }], [{ edits: change }], [{ edits: JSON.stringify([change]) }]])(
  "an edit may be given as %j",
  async (input) => {
    const [item] = await itemsOf(session(call("c", "edit", { path: "@x.js", ...input })));
    expect(item.call.edits).toEqual([{ type: "replace", path: "x.js", before: "a", after: "b" }]);
  },
);

test("a patch gives whole lines, and a script's calls count unless they failed", async () => {
  const details = { patch: "--- x\n+++ x\n@@ -1,2 +1,2 @@\n top\n-let a\n+let b\n" };
  const write = (id, status) => ({ id, name: "write", arguments: { path: id, content: "new" }, status });
  const nestedCalls = { calls: [write("d/1", "ok"), write("d/2", "error")] };
  const items = await itemsOf(
    session(call("c", "edit", { path: "x", ...change }, { details }), call("d", "codemode", {}, { nestedCalls })),
  );
  expect(items.flatMap((item) => item.call.edits)).toMatchObject([
    { path: "x", after: expect.stringContaining("top\nlet b") },
    { path: "d/1", after: "new" },
  ]);
});

test("prompts are as the person gave them", async () => {
  const items = await itemsOf(
    session(
      user('<skill name="review" location="/s/SKILL.md">\nLong\n</skill>\n\nthe cart'),
      user('<file name="/shop/a.js">\nlet a\n</file>\nExplain this'),
      { message: { role: "bashExecution", command: "make" } },
      { type: "custom_message", content: "An extension's words" },
      call("q", "question", {}, { details: { question: "Which rate?", answer: "Flat" } }),
      user("Use cents", {}, 1),
      call("c", "bash", { command: "ls" }),
      user("After a crash"),
    ),
  );
  expect(ofType(items, "prompt").map(({ text, queued }) => [text, Boolean(queued)])).toEqual([
    ["/skill:review the cart", false],
    ["@/shop/a.js Explain this", false],
    ["!make", false],
    ["Flat (asked: Which rate?)", true],
    ["Use cents", true],
    ["After a crash", false],
  ]);
});

test("tokens come from replies, summaries and entries of their own", async () => {
  const usage = { input: 10, output: 2, cacheRead: 30, cacheWrite: 4 };
  const items = await itemsOf(
    session(reply("1", {}, usage), { type: "compaction", usage }, { type: "usage", model: "m2", usage }),
  );
  expect(ofType(items, "usage")).toMatchObject(["m1", "m1", "m2"].map((model) => ({ model, usage })));
});

test("a fork names its parent, and a session its title", async () => {
  const parentSession = "C:\\pi\\2026-01-02T03-04-05-678Z_my_id.jsonl";
  const records = session({ type: "session_info", name: "Cart" }).with(0, header({ parentSession }));
  const transcript = await openTranscript(saved(records));
  expect(transcript).toMatchObject({ assistant: "pi", sessionKey: "s1", cwd: "/shop", forkOf: "my_id" });
  const reading = transcript.read();
  await Array.fromAsync(reading);
  expect(reading.session.title).toBe("Cart");
});

test("the first version, which has no ids, reads the same with a BOM and CRLF", async () => {
  const records = session(user("One"), reply("1")).map(({ parentId, version, ...rest }, index) =>
    index ? { ...rest, id: undefined } : rest,
  );
  const path = saved(`\uFEFF${jsonl(records).replaceAll("\n", "\r\n")}`);
  expect(outline(await itemsAt(path))).toEqual(["prompt: One", "reply: 1"]);
});
