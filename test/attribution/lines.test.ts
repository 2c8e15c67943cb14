import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { KeyMap, NONE } from "../../src/attribution/match/key-map.ts";
import { passageOf } from "../../src/attribution/match/passage.ts";
import { hasWords, keyOf, keysOf, splitLines } from "../../src/text/line-keys.ts";

const seeded = { seed: 1, numRuns: 300 };
const line = fc.array(fc.constantFrom(" ", "\t", "\r", "a", "B7", "é", "'", '"', ",", ";", "}", "end", "\ufeff"));
const lines = fc.array(
  line.map((parts) => parts.join("")),
  { maxLength: 8 },
);

/** The key as docs/formats.md gives it. Notes hold keys, so these two must never part. */
function documentedKey(text) {
  const word = "[A-Za-z0-9\\u0080-\\ufefe\\uff00-\\uffff]";
  const trimmed = text.replace(/[\s\ufeff]+$/, "").replace(/[,;]$/, "");
  const spaced = trimmed.replace(new RegExp(`(?<=${word})\\s+(?=${word})`, "g"), "\0").replace(/\s/g, "");
  let hash = 0x811c9dc5;
  for (const character of spaced.replaceAll("\0", " ").replaceAll("'", '"')) {
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  }
  const isWorded = new RegExp(word).test(text) && !/^\s*end[\s;,]*$/.test(text);
  return ((hash >>> 3 || 1) << 1) | Number(isWorded);
}

test("a line's key is the documented one, alone or within a text", () => {
  fc.assert(
    fc.property(lines, (texts) => {
      const text = texts.map((each) => `${each}\n`).join("");
      expect(keysOf(text)).toEqual(texts.map(documentedKey));
      expect(splitLines(text).map((each) => keyOf(each))).toEqual(texts.map(documentedKey));
    }),
    seeded,
  );
  expect(["  </div>", "fi", "});", "", "fin"].map((text) => hasWords(keyOf(text)))).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
});

test("an edit's unwritten lines were all there before, in that order", () => {
  fc.assert(
    fc.property(lines, lines, lines, lines, fc.boolean(), (head, old, now, tail, isEnded) => {
      const textOf = (middle) => [...head, ...middle, ...tail].join("\n") + (isEnded ? "\n" : "");
      const { keys, written } = passageOf(textOf(old), textOf(now), false);
      const left = keysOf(textOf(old));
      for (const key of keys.filter((_, index) => !written[index])) {
        expect(left).toContain(key);
        left.splice(0, left.indexOf(key) + 1);
      }
      expect(written.filter(Boolean).length).toBeLessThanOrEqual(now.length + 1);
    }),
    seeded,
  );
});

test("a KeyMap agrees with a Map, however alike its keys are", () => {
  const [ours, theirs] = [new KeyMap(), new Map()];
  const keys = Array.from({ length: 3000 }, (_, index) => ((index % 2000) + 1) << 20);
  for (const [index, key] of keys.entries()) {
    expect(ours.set(key, index)).toBe(theirs.get(key) ?? NONE);
    theirs.set(key, index);
  }
  expect([...keys, 7].map((key) => ours.get(key))).toEqual([...keys.map((key) => theirs.get(key)), NONE]);
});
