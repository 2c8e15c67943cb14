import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/cl100k_base";
import { IdSet } from "../../src/assistants/id-set.ts";
import { withoutBase64 } from "../../src/transcript/base64.ts";
import { chunker } from "../../src/transcript/chunks.ts";
import { estimateTokens } from "./records.ts";

const source = (name) => Bun.file(`${import.meta.dir}/../../${name}`).text();

test.each([
  ["English", () => source("LICENSE")],
  ["Markdown", () => source("src/transcript/skill.md")],
  ["code", () => source("src/assistants/collector.ts")],
  ["JSON", () => source("package.json")],
  [
    "Chinese",
    () =>
      "上周我们发现订单页面偶尔会显示错误的金额。经过排查，原因是缓存没有在价格变化之后及时更新。" +
      "请你先写一个能够重现问题的测试，然后修改代码，最后告诉我哪些地方还需要人工检查。" +
      "如果时间来得及，也顺便把说明文档翻译成英文，方便其他同事阅读。",
  ],
])("the estimate is within 20%% of a real tokenizer on %s", async (_, sample) => {
  const text = await sample();
  expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(0.2);
});

test("chunks hold whole characters, keep to the limit, divide only what they must, and join to the whole", () => {
  const pieces = fc.array(fc.constantFrom("word ", "\n", "漢字", "😀", "x".repeat(9000), "a1B2"), { maxLength: 60 });
  const texts = fc.array(pieces.map((each) => `${each.join("")}\n`));
  fc.assert(
    fc.property(texts, fc.integer({ min: 10, max: 3000 }), (items, limit) => {
      const chunks = [];
      const packer = chunker(limit, ({ bytes, isLast }) => chunks.push({ text: bytes.toString(), isLast }));
      for (const item of items) packer.push(item);
      packer.end();
      expect(chunks.map((chunk) => chunk.text).join("")).toBe(items.join(""));
      expect(chunks.filter((chunk) => estimateTokens(chunk.text) > limit)).toEqual([]);
      expect(chunks.findIndex((chunk) => chunk.isLast)).toBe(chunks.length - 1);
      for (const item of items.filter((each) => estimateTokens(each) <= limit))
        expect(chunks.some((chunk) => chunk.text.includes(item))).toBe(true);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("base64 becomes a note, and the text around it and text that resembles it stay", () => {
  const data = Buffer.from(Array.from({ length: 2850 }, (_, index) => index * 7)).toString("base64");
  expect(withoutBase64(`Before iVBORw0KGgoA${data}\nAfter`)).toBe("Before [image/png, 2.9KB]\nAfter");
  expect(withoutBase64(`${data.replace(/.{76}/g, "$&\n")}Done`)).toBe("[base64, 2.9KB]\nDone");
  for (const text of [`see /9j/ ${"word ".repeat(400)}`, "x".repeat(5000), `${"3fa9".repeat(16)}\n`.repeat(50)])
    expect(withoutBase64(text)).toBe(text);
});

test("a set of ids tells many similar ones apart", () => {
  const ids = new IdSet();
  const names = Array.from({ length: 100_000 }, (_, index) => `usage:msg_${index}`);
  expect(names.every((name) => !ids.has(name) && ids.add(name))).toBe(true);
  expect(names.every((name) => ids.has(name) && !ids.add(name))).toBe(true);
});
