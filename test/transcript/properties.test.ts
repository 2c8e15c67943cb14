import { describe, expect, test } from "bun:test";
import { appendFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { generator } from "../../build/bench/data.ts";
import { FORMATS } from "../../src/assistants/transcripts.ts";
import { openTranscript } from "../../src/transcript/open.ts";
import { jsonRenderer } from "../../src/transcript/render-json.ts";
import { xmlRenderer } from "../../src/transcript/render-xml.ts";
import { Claude, copilot, cursor, gemini as g, itemsAt, jsonl, saved, codex as x } from "./records.ts";

/** For each format, a session's first records and the steps that it can take. A step is given a text of its own. */
const SESSIONS = {
  claude() {
    const c = new Claude();
    const parents = [];
    const prompt = (text) => {
      parents.push(c.leaf);
      return c.user(text);
    };
    const steps = [
      prompt,
      (text) => c.assistant(text, { usage: { output_tokens: 1 } }),
      (text) => c.call("Bash", { command: "ls" }, text),
      (text) => [
        c.use(`a${text}`, "Read", {}),
        c.use(`b${text}`, "Grep", {}),
        c.result(`b${text}`, "b"),
        c.result(`a${text}`, "a"),
      ],
      (text) => c.use(text, "Bash", { command: "never answered" }),
      (text) => [
        c.queue("enqueue", { content: text }),
        c.assistant(text),
        c.queue("remove", { reason: "absorbed_mid_turn" }),
      ],
      (text) => c.record("progress", { data: text }),
      (text) => {
        c.leaf = parents.splice(-2)[0] ?? c.leaf;
        return prompt(text);
      },
    ];
    return [[c.user("Start")], steps];
  },
  codex: () => [
    [x.meta(), x.turn()],
    [
      (text) => [x.turn(), x.prompt(text)],
      x.prompt,
      (text) => [x.reply(text), x.tokens(Number.parseInt(text, 10), { output_tokens: 1 })],
      (text) => x.shell("ls", text),
      (text) => x.shell(text, "")[0],
      (text) => x.script("tools.exec_command(c)", [["CommandExecution", { command: "ls", aggregated_output: text }]]),
      (text) => x.script(text, []),
      (text) => [x.event("thread_rolled_back", { num_turns: 1 }), x.turn(), x.prompt(text)],
    ],
  ],
  gemini() {
    const prompts = [];
    const prompt = (text) => g.user(prompts[prompts.push(text.slice(0, 9)) - 1], text);
    const steps = [
      prompt,
      (text) => [g.model(text.slice(0, 9), ""), g.model(text.slice(0, 9), text, { toolCalls: [g.shell("ls", text)] })],
      (text) => ({ $set: { messages: [g.user("summary", text)] } }),
      (text) => [prompts.length ? { $rewindTo: prompts.pop() } : [], prompt(text)],
    ];
    return [[g.header(), g.user("first", "Start")], steps];
  },
  copilot: () => [
    [copilot("session.start", { sessionId: "s" })],
    [
      (content) => copilot("user.message", { content }),
      (content) => [
        copilot("assistant.message", { content, toolRequests: [{ toolCallId: content, name: "bash" }] }),
        copilot("tool.execution_start", { toolCallId: content, toolName: "bash" }),
        copilot("tool.execution_complete", { toolCallId: content, success: true, result: { content } }),
      ],
    ],
  ],
  cursor: () => [
    [cursor("user", "Start")],
    [(text) => cursor("user", text), (text) => cursor("assistant", text, { type: "tool_use", name: "Shell" })],
  ],
};

const plans = fc.array(fc.tuple(fc.nat(99), fc.constantFrom(0, 0, 900, 7000)), {
  minLength: 3,
  maxLength: 40,
  size: "max",
});

function recordsOf(format, plan) {
  const [opening, steps] = SESSIONS[format]();
  const taken = plan.map(([step, length], index) => steps[step % steps.length](`${index + 1} é${".".repeat(length)}`));
  return [opening, taken].flat(Infinity);
}

const JUNK = [
  "null",
  "-1",
  "1e300",
  "true",
  '""',
  '"x"',
  "[]",
  "[null,[7]]",
  "{}",
  '{"toString":1}',
  '[{"toString":1}]',
];

const check = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 3, numRuns: Number(process.env.RUNS ?? 60) });

describe.each(Object.keys(SESSIONS))("%s", (format) => {
  test("the last items are those of a full reading", () =>
    check(
      plans,
      fc.integer({ min: 1, max: 6 }),
      fc.subarray(["prompt", "reply", "call"], { minLength: 1 }),
      async (plan, count, types) => {
        const path = saved(recordsOf(format, plan), "last.jsonl");
        const matches = (item) => types.includes(item.type) && !item.rewound;
        const shown = (items) => items.map(jsonRenderer(String));
        const last = await itemsAt(path, { markRewound: true, last: { count, matches } });
        expect(shown(last)).toEqual(shown((await itemsAt(path)).filter(matches).slice(-count)));
      },
    ));

  test("reading on from a bookmark, wherever the file was cut, ends with the items of one reading", () =>
    check(plans, fc.nat(1000), async (plan, share) => {
      const bytes = Buffer.from(jsonl(recordsOf(format, plan)));
      const cut = Math.max(bytes.indexOf("\n") + 1, Math.floor((bytes.length * share) / 1000));
      const path = saved(bytes.subarray(0, cut), "growing.jsonl");
      const first = (await openTranscript(path)).read();
      // A script that was still running may turn out to be no item of its own.
      const early = (await Array.fromAsync(first))
        .flat()
        .filter((item) => item.call?.tool !== "exec" || "" === item.output);
      appendFileSync(path, bytes.subarray(cut));
      const byId = (items) => Object.fromEntries(items.map((item) => [item.id, item]));
      expect(byId([...early, ...(await itemsAt(path, { from: first.bookmark }))])).toEqual(
        byId(await itemsAt(path, {})),
      );
    }));

  test("no value in any field stops a reading", () =>
    check(plans, fc.nat(), fc.constantFrom(...JUNK), async (plan, seed, junk) => {
      const [first, ...rest] = recordsOf(
        format,
        plan.map(([step]) => [step, 0]),
      );
      const { below } = generator(seed);
      const spoil = (key, value) => (key && below(12) === 0 ? "JUNK" : value);
      const path = saved(
        [first, rest.map((record) => JSON.stringify(record, spoil).replaceAll('"JUNK"', junk))],
        "spoilt.jsonl",
      );
      const render = xmlRenderer(new Map(FORMATS).get(format), String);
      for (const item of await itemsAt(path))
        if (item.type !== "usage") expect(render(item)).toMatch(/^\n?<\w[\w-]*_\d+>\n/);
    }));
});

test("the last items, and those after a bookmark, are read without the start of the file", async () => {
  const c = new Claude();
  const turns = Array.from({ length: 200 }, (_, turn) => [c.user(`Turn ${turn}`), c.assistant("y".repeat(3000))]);
  const path = saved(turns);
  const transcript = await openTranscript(path);
  const [tail, whole] = [transcript.read({ last: { count: 2, matches: () => true } }), transcript.read()];
  await Promise.all([Array.fromAsync(tail), Array.fromAsync(whole)]);
  expect(tail.start).toBeGreaterThan(transcript.size * 0.9);
  expect((await itemsAt(path, { from: whole.bookmark }))[0].text).toBe("Turn 199");

  writeFileSync(path, jsonl([c.user("Rewritten"), turns]));
  expect((await itemsAt(path, { from: whole.bookmark }))[0].text).toBe("Rewritten");
});
