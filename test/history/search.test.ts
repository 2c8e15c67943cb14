import { beforeAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseWhen } from "../../src/search/period.ts";
import { search } from "../../src/search/search.ts";
import { Store } from "../../src/store/store.ts";
import { DAY } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, MARCH } from "./claude-transcript.ts";

const sandbox = new Sandbox();
const shop = sandbox.repo();
const runtime = { context: shop.context(), store: new Store(shop.context()) };
const prompts = (query) =>
  search(runtime, { query }).results.flatMap((result) => (result.missing.length ? [] : result.prompt));

beforeAll(() => {
  new ClaudeTranscript(sandbox, shop.path, { id: "a1b2c3d4", at: MARCH })
    .prompt("Add a retry budget to the client")
    .prompt("The budget is too small when we retry")
    .prompt("Tidy the client")
    .write("billing/ledgerEntry.ts", "x\n")
    .reply(`${"It was a long job. ".repeat(20)}I kept the retry budget as it was.`)
    .prompt("修复登录页面的超时问题")
    .prompt("Rename parseHTTPHeader and max_line_length on GitHub")
    .prompt("Why does a => b fail in the café? 🐛")
    .prompt("Colour \x1b[31mred\x1b]0;title\x07 alerts");
  new ClaudeTranscript(sandbox, sandbox.repo("blog").path, { at: MARCH + 40 * DAY }).prompt("Retry the upload");
  shop.json("import");
});

test("ranks a phrase in a prompt, then its words, then a reply", () => {
  const { results } = shop.json("search", "retry", "budget");
  expect(results.map(({ prompt_number, matched }) => [prompt_number, matched])).toEqual([
    [1, "prompt"],
    [2, "prompt"],
    [3, "reply"],
  ]);
  expect(results[2]).toMatchObject({ session_id: "a1b2c3d4", assistant: "claude", files: ["billing/ledgerEntry.ts"] });
  expect(results[2].snippet).toMatch(/^\.\.\..{1,50}retry budget as it was\.$/);
});

test.each([
  ["登录", "修复登录页面的超时问题"],
  ["超时问题 页面", "修复登录页面的超时问题"],
  ["parseHTTPHeader", "Rename parse"],
  ["parsehttpheader", "Rename parse"],
  ["http header", "Rename parse"],
  ["parse_http_header", "Rename parse"],
  ["maxLineLength", "Rename parse"],
  ["github", "Rename parse"],
  ["renaming", "Rename parse"],
  ["max_line_len", "Rename parse"],
  ["billing/ledgerEntry.ts", "Tidy"],
  ["ledger", "Tidy"],
  ['"when we retry"', "The budget"],
  ["CAFE", "Why does"],
  ["cafe\u0301", "Why does"],
  ["=>", "Why does"],
  ["🐛", "Why does"],
])("finds %s", (query, opening) => {
  expect(prompts(query)).toEqual([expect.stringContaining(opening)]);
});

test("finds nothing for words out of order, operators or the index's own tags", () => {
  for (const query of ["录登", '"budget retry"', "retry OR zebra", "assistantclaude", "checkout1"]) {
    expect(prompts(query)).toEqual([]);
  }
});

test("any text is a valid query", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(...`" ' * ^ : ( ) { } - + NEAR AND \\ \0 \ud83d`.split(" ")),
  );
  const query = fc.array(piece).map((pieces) => `${pieces.join("")} zebra`);
  fc.assert(
    fc.property(query, (text) => void expect(prompts(text)).toEqual([])),
    { seed: 7, numRuns: 300 },
  );
  expect(prompts("retry ".repeat(10_000))).toHaveLength(4);
});

test("keeps to the repository unless told otherwise, and filters by assistant and date", () => {
  const count = (...args) => shop.json("search", "retry", ...args).results.length;
  expect([count(), count("--all"), count("--limit", "2")]).toEqual([3, 4, 2]);
  expect([count("--assistant", "claude"), count("--assistant", "codex")]).toEqual([3, 0]);
  expect([count("--all", "--since", "2026-04"), count("--all", "--until", "2026-03-10")]).toEqual([1, 3]);
  expect(shop.convtrack("search", "retry", "--since", "2026-02-30").status).toBe(2);
  expect(shop.convtrack("search", " ").status).toBe(2);
});

test("prints no escape sequence from a prompt", () => {
  const { stdout } = shop.convtrack("search", "alerts");
  expect(stdout).toBe("a1b2c3d4 prompt 7  2026-03-10 09:01  claude\n  Colour red alerts\n");
});

test("finds a live prompt at once, and its reply when that comes", () => {
  const repo = new Sandbox().repo();
  const session = new ClaudeSession(repo).prompt("Draw a giraffe");
  expect(repo.json("search", "giraffe").results).toHaveLength(1);
  session.stop("Here is an okapi instead");
  expect(repo.json("search", "giraffe", "okapi").results).toHaveLength(1);
  repo.flush();
});

test("an old prompt with the exact words outranks hundreds of later ones that only have them all", () => {
  const repo = new Sandbox().repo();
  const transcript = new ClaudeTranscript(repo.sandbox, repo.path, { at: MARCH }).prompt("Drop the cache key");
  for (let turn = 0; turn < 300; turn++) transcript.prompt(`Key ${turn} is in the cache`);
  repo.json("import");
  const numbers = (query) => repo.json("search", query, "--limit", "2").results.map((result) => result.prompt_number);
  expect([numbers("cache key")[0], numbers("the cache")]).toEqual([1, [301, 300]]);
});

test("reads dates in local time, and includes the last one", () => {
  const now = new Date(2026, 2, 1, 12).getTime();
  expect(parseWhen("2025", now, "until")).toBe(new Date(2026, 0, 1).getTime());
  expect(parseWhen("2025/12/31", now, "since")).toBe(new Date(2025, 11, 31).getTime());
  expect(parseWhen("Yesterday", now, "since")).toBe(new Date(2026, 1, 28).getTime());
  expect(parseWhen("2 weeks ago", now, "since")).toBe(now - 14 * DAY);
  expect(() => parseWhen("01/02/2026", now, "since")).toThrow("not a date");
});
