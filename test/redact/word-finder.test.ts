import { expect, test } from "bun:test";
import { generator } from "../../build/bench/data.ts";
import { wordFinder } from "../../src/redact/word-finder.ts";

test("the word finder agrees with a pattern of the same words", () => {
  const words = ["password", "пароль", "log in", "pass", "pwd", "key", "pw"];
  const pattern = new RegExp(`(?=(${words.join("|")}))`, "gi");
  const pieces = [...words, ...words.map((word) => word.toUpperCase()), "p", "w", "0", "7", " ", "pas", "Пар", "\n"];
  const find = wordFinder(words);
  const { below } = generator(1);
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: below(6) }, () => pieces[below(pieces.length)]).join("");
    const ends = [];
    find(text, (end) => ends.push(end));
    expect(ends, text).toEqual([...text.matchAll(pattern)].map((match) => match.index + match[1].length));
  }
});
