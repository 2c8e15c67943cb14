import { expect, test } from "bun:test";
import { codeBlock, codeSpan, defuse, excerpt, printable, undefuse } from "../../src/text/inert.ts";

test.each([
  ["ping @all", /@all/],
  ["fixes #1", /#1/],
  ["closes GH-12", /GH-12/],
  ["resolves https://example.com/o/r/issues/3", /\/issues\/3/],
  ["Closes SHOP-12", /closes SHOP/i],
  ["[skip ci]", /\[skip ci\]/],
  ["[CI SKIP]", /\[ci skip\]/i],
  ["[skip actions]", /\[skip/],
  ["PROJ-12 #close #time 2h #comment done", /#\w/],
  ["PROJ-12 #fermé #在审", /#\p{L}/u],
  ["#major, then x#minor, #patch or #none", /#\w/],
  ["fixes AB#1", /AB#1/],
  ["^SHOP-12 Fixed", /\^SHOP/],
  ["completes ENG-3", /completes ENG/],
  ["+semver: major", /\+semver/],
  ["[release] [deploy:prod] x[bump 1.2.3] [Finishes 12]", /\[\w/],
  ["(MAJOR) (minor)", /\(m/i],
  ["a BREAKING CHANGE or BREAKING-CHANGE: x", /BREAKING[ -]CHANGE/],
  ["Release-As: 2.0.0 skip-checks: true Co-authored-by: A", /[\w-]+:/],
  ["BEGIN_COMMIT_OVERRIDE feat!: x", /BEGIN_COMMIT/],
  ["This reverts commit 0123abcd.", /reverts commit/],
  ["***NO_CI***", /\*\*\*NO_CI/],
])("%s reads the same and triggers nothing", (line, trigger) => {
  expect(defuse(line)).not.toMatch(trigger);
  expect(undefuse(defuse(line))).toBe(line);
  expect(defuse(defuse(line))).toBe(defuse(line));
});

test("ordinary text is left exactly as it is", () => {
  const line =
    "Fix the bug in dev@example.com's C# file, see a[0], b[i], [SHOP-12] and [REDACTED]: x + y in UTF-8 (a well-known note)";
  expect(defuse(line)).toBe(line);
});

test("escape sequences and direction overrides are dropped", () => {
  expect(printable("a\x1b[31mb\x1b]0;title\x07c\x9b\u202ed\r\n")).toMatch(/^abcd?\n$/);
});

test("an excerpt never splits a character", () => {
  expect(excerpt("😀".repeat(20), 10)).toBe(`${"😀".repeat(7)}...`);
});

test("an excerpt is one line with single spaces, and is cut only if it is too long", () => {
  expect(excerpt(" a\tb \n c\u00a0d  e ", 9)).toBe("a b c d e");
  expect(excerpt("a b c d e", 8)).toBe("a b c...");
});

test("text cannot close its code span or block", () => {
  expect(Bun.markdown.html(codeSpan("`` <b>x</b> `"))).toBe("<p><code>`` &lt;b&gt;x&lt;/b&gt; `</code></p>\n");
  expect(Bun.markdown.html(codeBlock("```\n# no heading"))).not.toContain("<h1>");
});
