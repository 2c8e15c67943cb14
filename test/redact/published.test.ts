/** A key that no rule knows, through the compiled binary to everything that other people read. */
import { expect, test } from "bun:test";
import { MARKER } from "../../src/redact/redact.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { promptsOn } from "../support/shop.ts";
import { branches, finish, shop, summaryOf } from "../talk/shop.ts";
import { generator } from "./samples.ts";

const { base62, hex } = generator(4);
const [KEY, HEX_KEY] = [base62(32), hex(40)];
const SESSION = hex(32);

function topic(settings = {}) {
  const repo = shop({ sandbox: new Sandbox().configure(settings) });
  const start = repo.git("rev-parse", "HEAD");
  repo.git("switch", "-qc", "topic");
  const prompts = [
    `Try ${KEY} as in ${start}`,
    `Or ${HEX_KEY} for 3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a`,
    `See dist/index-${base62(16)}.js and parseHTTP2FrameV3`,
  ];
  const session = new ClaudeSession(repo, { id: SESSION });
  for (const [index, text] of prompts.entries())
    session.prompt(text).write(`${index}.md`, `Written in turn ${index}\n`).stop();
  return { repo, session, masked: prompts.map((text) => text.replace(KEY, MARKER).replace(HEX_KEY, MARKER)) };
}

function expectMasked(text, masked) {
  for (const key of [KEY, HEX_KEY]) expect(text).not.toContain(key.slice(0, 8));
  for (const prompt of masked) expect(text).toContain(prompt);
}

test("a bare key reaches no block, note, summary or pull request, while ids, paths and identifiers do", () => {
  const { repo, masked } = topic();
  repo.commit("Work");
  repo.flush();
  expect(promptsOn(repo)).toEqual(masked);
  expect(repo.message()).toContain(`id: ${SESSION.slice(0, 8)},`);
  const note = repo.git("notes", "--ref=convtrack", "show");
  const { body } = repo.json("pr", "--dry-run");
  const report = repo.convtrack("report", "HEAD", "--output", "-").stdout;
  for (const text of [note, summaryOf(repo), body, report]) expectMasked(text, masked);
  for (const text of [note, summaryOf(repo)]) expect(text).toContain(SESSION);
  // The block's masked quotes are known for the store's prompts, and not listed beside them.
  expect(body).toContain("3 prompts");
});

test("nor a conversation's branch", () => {
  const { repo, session, masked } = topic({ autoCreateBranch: true });
  finish(session);
  expectMasked(repo.git("log", "-p", branches(repo)[0]), masked);
});

test("forget knows a prompt by its masked quote", () => {
  const { repo, masked } = topic();
  const commit = repo.commit("Work");
  expect(repo.convtrack("forget", SESSION, "--prompt", "2", "--json").stdout).toContain(commit);
  repo.git("commit", "--amend", "--no-edit");
  expect(promptsOn(repo)).toEqual([masked[0], masked[2]]);
});
