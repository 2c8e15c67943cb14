import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

const SOURCE = join(import.meta.dir, "../../src");

function shop() {
  const repo = new Sandbox().repo();
  repo.convtrack("init");
  const lines = Array.from({ length: 50 }, (_, index) => `export const price${index} = priceOf("item ${index}");\n`);
  const session = new ClaudeSession(repo).prompt("Add the prices").write("src/cart.ts", lines.join("")).stop();
  repo.commit("Add prices");
  return { repo: repo.flush(), session };
}

const commandsIn = (text) =>
  [...text.matchAll(/(?:`|^ *| {2})convtrack ([a-z][^`\n]*?)(?=\\?`| {2}|$)/gm)].map(([, words]) => words);

test("every command that a message spells out is accepted as it is written", () => {
  const code = [...new Bun.Glob("**/*.{ts,md}").scanSync(SOURCE)]
    .map((path) => readFileSync(join(SOURCE, path), "utf8").replace(/^\s*(\/\/|\/\*|\*).*/gm, ""))
    .join("\n");
  const spans = [...code.matchAll(/(?<=\\`|["'| (]`)convtrack ([a-z][^`\n$<"\\]*)\\?`/g)].map(([, words]) => words);
  // It goes last, since it undoes the setup.
  // The viewer runs until it is interrupted, and has tests of its own.
  const ending = new Set(spans).difference(new Set(["ui"]));
  const commands = [...ending].sort((a, b) => a.startsWith("uninstall") - b.startsWith("uninstall"));
  expect(commands.length).toBeGreaterThan(20);
  const { repo, session } = shop();
  const env = { CLAUDE_CODE_SESSION_ID: session.id };
  const refused = commands.flatMap((words) => {
    const { status, stderr } = repo.convtrack(...words.split(" "), { env });
    return status === 2 ? [`${words}: ${stderr}`] : [];
  });
  expect(refused).toEqual([]);
}, 120_000);

test("the commands that are offered for a session work, though its transcript is gone", () => {
  const { repo } = shop();
  const outputs = [["why", "src/cart.ts:1"], ["show"], ["show", "--turn", "9"]].map((words) =>
    repo.convtrack(...words),
  );
  for (const { stdout, stderr } of outputs) {
    const commands = commandsIn(stdout + stderr);
    expect(commands).not.toEqual([]);
    for (const words of commands) expect([words, repo.convtrack(...words.split(" ")).status]).toEqual([words, 0]);
  }
});
