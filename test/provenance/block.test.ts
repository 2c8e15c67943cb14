import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { blockOf, mergeBlocks, parseBlocks, renderBlock } from "../../src/provenance/block.ts";
import { withBlock } from "../../src/provenance/message.ts";
import { isQuoteOf } from "../../src/provenance/quotes.ts";
import { localTime } from "../../src/text/format.ts";

const settings = { verboseThreshold: 5, maxPromptLines: 40 };
const START = Date.UTC(2026, 1, 26, 9);
const prompts = (session_key, count, from = START) =>
  Array.from({ length: count }, (_, index) => ({
    session_key,
    at: from + index * 60_000,
    text: `prompt ${index + 1}`,
  }));

test("above the threshold the block counts, caps its lines and names the rest", () => {
  const all = [
    ...prompts("a1b2c3d4-5", 2),
    ...prompts("e5f6a7b8-9", 3, START + 60 * 60_000),
    ...prompts("last", 1, START + 83 * 60_000),
  ];
  const files = Array.from({ length: 11 }, (_, index) => `f${index}`);
  expect(
    renderBlock(blockOf(all, files), { ...settings, maxPromptLines: 3 })
      .split("\n\n")
      .slice(1, -1),
  ).toEqual([
    "6 prompts · 3 sessions over 1h 23m",
    `Session 1  (${localTime(START)}, id: a1b2c3d4, 2 prompts)\n  • prompt 1\n  • prompt 2`,
    `Session 2  (${localTime(START + 60 * 60_000)}, id: e5f6a7b8, 3 prompts)\n  • prompt 1`,
    "(+3 more prompts — see `convtrack show`)",
    "Files: f0, f1, f2, f3, f4, f5, f6, f7 (+3 more)",
  ]);
});

test("a prompt is cut to 90 characters, or in the long form to what fits a line", () => {
  const long = (count) => prompts("s", count).map((prompt) => ({ ...prompt, text: "x".repeat(200) }));
  expect(renderBlock(blockOf(long(5), []), settings)).toContain(`• ${"x".repeat(87)}...\n`);
  expect(renderBlock(blockOf(long(6), []), settings)).toContain(`• ${"x".repeat(93)}...\n`);
});

test("merging lists a shared prompt once, and one that was typed twice twice", () => {
  const block = (...texts) =>
    blockOf(
      texts.map((text) => ({ session_key: "s", at: START, text })),
      [],
    );
  expect(mergeBlocks([block("yes", "a"), block("yes", "a", "yes")]).sessions[0].prompts).toEqual(["yes", "a", "yes"]);
});

test("any prompts are read back from a message as they were shown", () => {
  const hostile = fc.constantFrom(
    "\n",
    "\r",
    "\u2028",
    "# ",
    "─".repeat(57),
    "── AI Provenance ──",
    "Files: x",
    "\x1b[2J",
    "@a",
    " ",
  );
  const text = fc.array(fc.oneof(hostile, fc.string({ unit: "binary" }))).map((parts) => `x${parts.join("")}`);
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 5 }), (texts) => {
      const block = renderBlock(
        blockOf(
          texts.map((each) => ({ session_key: "s", at: START, text: each })),
          ["a"],
        ),
        settings,
      );
      const message = withBlock(withBlock("Subject\n\nKey: value\n", block), block);
      expect(message).toBe(`Subject\n\n${block}\n\nKey: value\n`);
      const [read] = parseBlocks(message);
      expect(read).toMatchObject({ sessions: [{ id: "s", from: START, to: START }], files: ["a"], morePrompts: 0 });
      expect(read.sessions[0].prompts.map((quote, index) => isQuoteOf(quote, texts[index]))).toEqual(
        texts.map(() => true),
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a prompt is merged with its quote wherever that was cut, and not with another that begins alike", () => {
  const block = (...texts) =>
    blockOf(
      texts.map((text) => ({ session_key: "s", at: START, text })),
      [],
    );
  const [wide, alike] = ["😀".repeat(200), "x".repeat(84)];
  const [read] = parseBlocks(renderBlock(block(wide, `${alike} A`), settings));
  expect(mergeBlocks([read, block(wide, `${alike} B`)]).sessions[0].prompts).toEqual([
    `${"😀".repeat(46)}...`,
    `${alike} A`,
    `${alike} B`,
  ]);
});

test("a long block keeps its span when it is written again", () => {
  const block = renderBlock(blockOf(prompts("s", 70), []), { ...settings, maxPromptLines: 70 });
  expect(renderBlock(parseBlocks(block)[0], settings)).toContain("70 prompts · 1 session over 1h 9m");
});

test("the line of files names as many as fit, and the end of a path that is too long", () => {
  const lineOf = (files) =>
    renderBlock(blockOf(prompts("s", 1), files), settings)
      .split("\n\n")
      .at(-2);
  const files = ["Header", "Footer", "Sidebar", "Layout"].map((name) => `src/components/${name}.tsx`);
  expect(lineOf(files)).toBe(`Files: ${files.slice(0, 3).join(", ")} (+1 more)`);
  expect(lineOf([`${"d/".repeat(80)}name.ts`, "b"])).toBe(`Files: .../${"d/".repeat(36)}name.ts (+1 more)`);
});

test("sessions whose ids begin alike stay apart", () => {
  const keys = ["a", "b"].map((digit) => `01a2d545-cba7-7000-${digit}000-000000000000`);
  const block = mergeBlocks([
    blockOf(
      keys.flatMap((key) => prompts(key, 1)),
      [],
    ),
  ]);
  expect(block.sessions.map(({ id }) => id)).toEqual(["01a2d545-cba7-7000-a", "01a2d545-cba7-7000-b"]);
});
