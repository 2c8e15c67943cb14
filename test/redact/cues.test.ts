import { expect, test } from "bun:test";
import { generator } from "../../build/bench/data.ts";
import { ruleRunner } from "../../src/redact/cues.ts";

test("each rule is given the places that a pattern of its cues finds, and runs only if there are any", () => {
  const cueLists = [["password", "пароль", "log in", "pass", "pwd", "key", "pw"], ["passwd", "KEY", " -p"], ["<<<"]];
  const patterns = cueLists.map((cues) => new RegExp(`(?=(${cues.join("|")}))`, "gi"));
  const words = cueLists.flat();
  const pieces = [...words, ...words.map((word) => word.toUpperCase()), ..."pw07< \n", "pas", "Пар"];
  const given = new Map();
  const run = ruleRunner(cueLists.map((cues) => ({ cues, find: (_, __, places) => given.set(cues, places) })));
  const { below } = generator(1);
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: below(6) }, () => pieces[below(pieces.length)]).join("");
    given.clear();
    run(text, []);
    for (const [rule, pattern] of patterns.entries()) {
      const places = [...text.matchAll(pattern)].map(({ index, 1: cue }) => [index, index + cue.length]);
      expect(given.get(cueLists[rule]), text).toEqual(places.length ? places : undefined);
    }
  }
});

test("more cues than the table can tell apart are refused, not missed", () => {
  const cues = [..."abcdefgh"].map((letter) => `${letter}x`);
  expect(() => ruleRunner([{ cues, find() {} }])).toThrow("too many");
});
