import { expect, test } from "bun:test";
import { recordedSession } from "../report/recorded.ts";
import { startUi } from "../support/ui.ts";

test("a review that is asked for again follows the settings, attributes, commits and store", async () => {
  const { repo, session } = recordedSession();
  repo.commit("Require a code");
  repo.flush();
  await using ui = await startUi(repo, "--no-open");
  const ask = async () => (await fetch(new URL("api/review?range=HEAD", ui.address))).json();
  async function after(change) {
    expect(await ask()).toEqual(await ask());
    change();
    return ask();
  }

  expect((await ask()).commits[0].ai_lines).toBe(3);
  const marked = await after(() => repo.write({ ".gitattributes": "README.md linguist-generated\n" }));
  expect(marked.commits[0].ai_lines).toBe(1);
  expect(JSON.stringify(marked)).toContain("Login needs");
  const masked = await after(() => repo.convtrack("config", "set", "redactPatterns", '["Login needs"]'));
  expect(JSON.stringify(masked)).not.toContain("Login needs");
  expect(masked.turns).toHaveLength(2);
  expect((await after(() => repo.json("forget", session.id))).turns).toEqual([]);
  expect((await after(() => repo.commit("Mark the readme"))).title).toBe("Mark the readme");
});
