/** Blocks before the real commitlint, and the parser that conventional-changelog and semantic-release share. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import { CommitParser } from "conventional-commits-parser";
import * as fc from "fast-check";
import { blockOf, renderBlock } from "../../src/provenance/block.ts";
import { withBlock } from "../../src/provenance/message.ts";
import { writeScript } from "../setup/support.ts";
import { promptsOn, shop } from "../support/shop.ts";

const MODULES = join(import.meta.dir, "../../node_modules/@commitlint");
const settings = { verboseThreshold: 5, maxPromptLines: 40 };
const parse = (message) => new CommitParser().parse(message);

function withCommitlint(repo) {
  const config = repo.sandbox.folder("lint").write({
    "config.mjs": `export default { extends: [${JSON.stringify(`${MODULES}/config-conventional/lib/index.js`)}] };`,
  });
  const lint = `'${process.execPath}' '${MODULES}/cli/cli.js' --strict --config '${config.file("config.mjs")}' --edit "$1"`;
  writeScript(repo, ".git/hooks/commit-msg", `${repo.read(".git/hooks/commit-msg").replace("exec ", "")}${lint}\n`);
  return repo;
}

test("commitlint takes a commit with long paths and long prompts, and still refuses a long line of the author's", () => {
  const { repo, session } = shop();
  withCommitlint(repo);
  const texts = ["word ", "😀", "#1 ", "@a [ci] ", "é", "BREAKING CHANGE: "].map((part) => part.repeat(120));
  for (const [index, text] of texts.entries())
    session.prompt(text).write(`src/components/Component${index}.tsx`, `export const part = ${index};\n`).stop();
  repo.git("add", "-A");
  expect(repo.exec(["git", "commit", "-m", "feat: add parts", "-m", "x".repeat(101)]).stderr).toContain(
    "max-line-length",
  );
  repo.commit("feat: add parts");
  expect(promptsOn(repo)).toHaveLength(6);
});

test.each([[["--no-edit"]], [["-m", "fix: reworded"]]])(
  "amending with %j mends a block that has long or live lines",
  (args) => {
    const { repo } = shop();
    const old = renderBlock(blockOf([{ session_key: "s", at: 0, text: "PROMPT" }], ["FILES"]), settings)
      .replace("PROMPT", "SHOP-1 #close")
      .replace("FILES", Array(6).fill("src/components/Header.tsx").join(", "));
    repo.git("-c", "core.hooksPath=/dev/null", "commit", "--allow-empty", "-m", `fix: old\n\n${old}`);
    withCommitlint(repo).git("commit", "--allow-empty", "--amend", ...args);
    expect(promptsOn(repo)).toEqual(["SHOP-1 #\u200bclose"]);
  },
);

test("no line passes 100 units, and the parser finds no note or reference, nor a prompt in a footer", () => {
  const parts = [
    "BREAKING CHANGE: x",
    "\nCloses #1",
    "fixes a/b#x1",
    "\n\nRefs: 1",
    " @all",
    "#1",
    "😀",
    " ",
    "w".repeat(30),
  ];
  const text = fc
    .array(fc.constantFrom(...parts), { minLength: 1, maxLength: 60, size: "max" })
    .map((all) => all.join(""));
  const prompt = fc.record({
    session_key: fc.constantFrom("a", `${"k".repeat(150)}1`, `${"k".repeat(150)}2`),
    at: fc.constant(0),
    text,
  });
  fc.assert(
    fc.property(fc.array(prompt, { minLength: 1 }), fc.array(text), (prompts, files) => {
      const block = renderBlock(blockOf(prompts, files), settings);
      expect(block.split("\n").filter((line) => line.length > 100)).toEqual([]);
      const { notes, references, footer } = parse(withBlock("fix: x\n", block));
      expect([notes, references]).toEqual([[], []]);
      expect(block).not.toMatch(/(?<!\w)@\w/);
      // Any line that begins with a word and a colon is a footer to it, though to git this one is no trailer.
      expect(footer ?? "").toMatch(files.length ? /^Files:.*\n\n─+$/ : /^$/);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each([
  ["BREAKING CHANGE: the port moved", ["the port moved"]],
  ["BREAKING CHANGE: the port moved\n\nSet it again.\n\nRefs: 7", ["the port moved\n\nSet it again."]],
  ["Closes #7", []],
])("the author's footer %j follows the block, which a changelog would otherwise print", (footer, notes) => {
  const block = renderBlock(blockOf([{ session_key: "s", at: 0, text: "Move the port" }], ["a"]), settings);
  const message = withBlock(`feat: x\n\nWhy.\n\n${footer}\n`, block);
  expect(message).toBe(`feat: x\n\nWhy.\n\n${block}\n\n${footer}\n`);
  expect(parse(message).notes.map(({ text }) => text)).toEqual(notes);
});
