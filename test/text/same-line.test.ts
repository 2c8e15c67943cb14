import { expect, test } from "bun:test";
import { tracer } from "../../src/provenance/edit-in-diff.ts";
import { keyOf } from "../../src/text/line-keys.ts";
import { pairMoves } from "../../src/text/lines.ts";
import { joinedTokens, tokensOf, trimmed, unspaced, unwrapped } from "../../src/text/same-line.ts";

const DEGREES = { trimmed, unspaced, keyOf, unwrapped, tokensOf, joinedTokens };
const LINE = "total = add(price + tax, 'net');";

test.each([
  ["indentation", `  ${LINE}`, "trimmed unspaced keyOf unwrapped tokensOf joinedTokens"],
  ["spacing", "total=add(price+tax,'net');", "unspaced keyOf unwrapped tokensOf joinedTokens"],
  ["a dropped semicolon", "total = add(price + tax, 'net')", "keyOf unwrapped tokensOf joinedTokens"],
  ["the kind of quote", 'total = add(price + tax, "net");', "keyOf unwrapped tokensOf joinedTokens"],
  ["rewrapping", "total = add(\n  price + tax,\n  'net',\n);", "unwrapped tokensOf joinedTokens"],
  ["added brackets", "total = add((price + tax), 'net');", "tokensOf joinedTokens"],
  ["+ changed to -", "total = add(price - tax, 'net');", ""],
  ["a changed word", "total = add(price + fee, 'net');", ""],
])("the degrees that overlook %s", (_, other, expected) => {
  const overlooking = Object.keys(DEGREES).filter((name) => DEGREES[name](other) === DEGREES[name](LINE));
  expect(overlooking.join(" ")).toBe(expected);
});

test("an edit is in a diff without its semicolon, but not with another operator", () => {
  const isIn = (after) => tracer({ path: "a.js", before: "", after })({ type: "write", before: "", after: LINE });
  expect([isIn(LINE.replace(";", "")), isIn(LINE.replace("+", "-"))]).toEqual([true, false]);
});

test("a deleted file goes to the new one with its very text, before one that is only like it", () => {
  const gone = { before: "one\ntwo\nthree\n", after: null };
  const [like, same] = [`${gone.before}four\n`, gone.before].map((after) => ({ before: null, after }));
  expect([...pairMoves([gone, like, same])]).toEqual([[same, gone]]);
  expect([...pairMoves([gone, like])]).toEqual([[like, gone]]);
  expect(pairMoves([gone, { before: null, after: "other\n" }]).size).toBe(0);
});
