import { expect, test } from "bun:test";
import { branches, finish, notes, shop, summaries, summaryOf } from "./shop.ts";

test("forget takes a prompt, then the session, out of .talk, and names the branch that still has them", () => {
  const repo = shop();
  const session = finish(notes(repo, "Between us").prompt("More").write("MORE.md", "m\n").stop());
  expect(repo.convtrack("forget", session.id, "--prompt", "1").status).toBe(0);
  expect(summaryOf(repo)).toContain("## Initial Prompt\nMore\n");
  expect(summaryOf(repo) + repo.read(".talk/index.md")).not.toContain("Between us");

  const { stdout, stderr } = repo.convtrack("forget", session.id);
  expect(stdout + stderr).toContain(branches(repo)[0]);
  expect([summaries(repo), repo.read(".talk/index.md")]).toEqual([[], "# Conversations\n\n"]);
  repo.commit("All of it");
  expect(branches(repo.flush())).toEqual([]);
});
