/** The builtin provider against real git, on generated rules and histories. */
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { author, newSandbox, PROVIDERS } from "./kinds.ts";

const runs = (numRuns) => ({ seed: 7, numRuns: numRuns * Number(process.env.CONVTRACK_TEST_SCALE ?? 1) });
const both = (repo, ask) => Promise.all([ask(PROVIDERS["no git on PATH"](repo)), ask(PROVIDERS.git(repo))]);

const NAMES = ["a", "ab", ".a", "a.c", "B", "{a,b}", "!a", "a b", "#a"];
const PATHS = ["", "d/", "d/e/", "e/", ".d/"].flatMap((folder) => NAMES.map((name) => folder + name));

const WILDCARDS = [
  "*",
  "**",
  "?",
  "a*",
  "*.c",
  "a**",
  "**a",
  "[a-c]",
  "[!a]*",
  "[^a]",
  "\\!a",
  "\\#a",
  "\\a",
  "[a",
  "b",
];
const pattern = fc
  .tuple(
    fc.constantFrom("", "", "/"),
    fc.array(fc.constantFrom("d", "e", ...WILDCARDS, ...NAMES), { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "", "/"),
  )
  .map(([start, parts, end]) => start + parts.join("/") + end);
const lines = (line) => fc.array(line, { maxLength: 4 }).map((all) => all.join("\n"));

test("ignore rules", async () => {
  const repo = newSandbox().repo("shop", null);
  repo.write(Object.fromEntries(PATHS.map((path) => [path, ""])));
  const line = fc.tuple(fc.constantFrom("", "", "!"), pattern, fc.constantFrom("", " ", "\r"));
  const file = lines(line.map((parts) => parts.join("")));
  const files = fc.record({
    ".gitignore": file,
    "d/.gitignore": file,
    ".git/info/exclude": file,
    "../home/.config/git/ignore": file,
  });
  const agrees = async (rules) => {
    const [builtin, real] = await both(repo.write(rules), async (git) => [
      [...(await git.ignored(PATHS))],
      (await git.status()).map(({ path }) => path).sort(),
    ]);
    expect(builtin).toEqual(real);
  };
  await fc.assert(fc.asyncProperty(files, agrees), runs(60));
});

test("line-end conversion", async () => {
  const contents = ["one\r\ntwo\r\n", "one\r\nlone\r", "\0\r\n", "\x01\x02\r\n", "one\ntwo\r\n"];
  const paths = ["a", "ab", "d/a", "d/a.c", "d/e/a", "e/B", "B"];
  const repo = newSandbox().repo("shop", { B: "was\r\n" });
  repo.write(Object.fromEntries(paths.map((path, index) => [path, contents[index % contents.length]])));
  const words = fc.constantFrom(
    "text",
    "-text",
    "!text",
    "text=auto",
    "eol=crlf",
    "text=auto eol=lf",
    "binary",
    "mine",
  );
  const file = lines(fc.tuple(fc.oneof(fc.constant("*"), pattern), words).map((parts) => parts.join(" ")));
  const files = fc.record({
    ".gitattributes": file.map((text) => `[attr]mine text\n${text}`),
    "d/.gitattributes": file,
    ".git/info/attributes": file,
    "../home/.config/git/config": fc.constantFrom("", "[core]\nautocrlf\n", "[core]\nautocrlf = input\n"),
  });
  const agrees = async (rules) => {
    const [builtin, real] = await both(repo.write(rules), async (git) =>
      git.diff("HEAD", await git.commit({ parent: "HEAD", paths, message: "Work", author })),
    );
    expect(builtin).toEqual(real);
  };
  await fc.assert(fc.asyncProperty(files, agrees), runs(25));
});

test("histories with merges and equal dates", async () => {
  const repo = newSandbox().repo("shop", null);
  const history = fc.array(fc.tuple(fc.nat(3), fc.option(fc.nat(8), { freq: 2 }), fc.nat(1)), {
    minLength: 2,
    maxLength: 25,
    size: "max",
  });
  const agrees = async (steps, pick) => {
    let time = 1_700_000_000;
    const input = steps.map(([back, merged, seconds], index) => {
      time += seconds;
      const parents = new Set([back, merged ?? back].map((distance) => Math.max(1, index - distance)));
      const links = index ? [...parents].map((mark, nth) => `${nth ? "merge" : "from"} :${mark}\n`).join("") : "";
      return `reset refs/heads/c${index}\ncommit refs/heads/c${index}\nmark :${index + 1}\ncommitter D <d@example.com> ${time} +0000\ndata <<E\n${index}\nE\n${links}`;
    });
    repo.git("fast-import", "--quiet", "--force", { input: input.join("") });
    const [tip, other] = [`c${steps.length - 1}`, `c${pick % steps.length}`];
    const ids = (commits) => commits.map(({ id }) => id).sort();
    const [builtin, real] = await both(repo, async (git) => [
      ids(await git.log(tip, { exclude: [other] })),
      ids(await git.log(other, { exclude: [tip] })),
      await git.resolve(`${tip}~1^2`),
    ]);
    expect(builtin).toEqual(real);
    const base = await PROVIDERS["no git on PATH"](repo).mergeBase(tip, other);
    expect(repo.git("merge-base", "--all", tip, other).split("\n")).toContain(base);
  };
  await fc.assert(fc.asyncProperty(history, fc.nat(), agrees), runs(25));
});
