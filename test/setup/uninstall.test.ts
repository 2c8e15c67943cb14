import { expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { playTurn, snapshot, succeed } from "./support.ts";

test("what was recorded stays, out of git's sight", () => {
  const repo = new Sandbox().repo();
  succeed(repo, "init");
  playTurn(repo);
  repo.commit("Add a module");
  succeed(repo.flush(), "uninstall");
  expect(repo.json("sessions").sessions).toHaveLength(1);
  expect(readdirSync(repo.file(".talk/conversations"))).toHaveLength(1);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("--purge deletes one repository's sessions and no other's", () => {
  const sandbox = new Sandbox();
  const [shop, blog] = [sandbox.repo("shop"), sandbox.repo("blog")];
  for (const repo of [shop, blog]) {
    succeed(repo, "init");
    playTurn(repo);
  }
  succeed(shop, "uninstall", "--purge");
  expect([shop, blog].map((repo) => repo.json("sessions").sessions.length)).toEqual([0, 1]);
  expect([shop, blog].map((repo) => repo.has(".talk"))).toEqual([false, true]);
});

test("--global --purge deletes the notes and the data folder, but not what else a chosen one holds", () => {
  for (const isChosen of [false, true]) {
    const sandbox = new Sandbox();
    if (isChosen) sandbox.env.CONVTRACK_HOME = sandbox.folder(sandbox.data).write({ "mine.txt": "" }).path;
    const repo = sandbox.repo();
    succeed(repo, "init");
    playTurn(repo);
    repo.commit("Add a module");
    const notes = () => repo.git("log", "-p", "--format=", "--all", "--not", "main");
    repo.flush();
    expect(notes()).toContain("Add module");
    sandbox.folder(sandbox.data).write({ "briefs/a.md": "Add module" });
    succeed(repo, "uninstall", "--global", "--purge");
    expect(repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    expect(existsSync(sandbox.data) && readdirSync(sandbox.data)).toEqual(isChosen && ["mine.txt"]);
  }
});

test("--global goes on past a repository that is gone, and one with a broken file, which it names", () => {
  const sandbox = new Sandbox();
  const [gone, broken, sound] = ["gone", "broken", "sound"].map((name) => sandbox.repo(name));
  for (const repo of [gone, broken, sound]) succeed(repo, "init");
  rmSync(gone.path, { recursive: true });
  const file = ".claude/settings.local.json";
  broken.write({ [file]: `${broken.read(file)} oops` });
  const { status, stderr } = sandbox.folder().convtrack("uninstall", "--global", "--purge");
  expect([status, stderr]).toEqual([1, expect.stringContaining(broken.file(file))]);
  expect([existsSync(gone.path), sound.has(".claude"), existsSync(sandbox.data)]).toEqual([false, false, true]);
});

test("a dry run, and a run where nothing is set up, change nothing", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  expect(succeed(repo, "uninstall", "--global")).toContain("nothing to remove");
  expect(existsSync(sandbox.data)).toBe(false);
  succeed(repo, "init");
  const before = snapshot(sandbox);
  expect(succeed(repo, "uninstall", "--global", "--purge", "--dry-run")).toContain("would be deleted");
  expect(snapshot(sandbox)).toEqual(before);
  expect(existsSync(sandbox.data)).toBe(true);
});

test("--global --purge deletes a store that cannot be opened, and says that the notes stay", () => {
  const sandbox = new Sandbox();
  sandbox.folder(sandbox.data).write({ "store.db": "Not a database. ".repeat(500) });
  const { status, stderr } = sandbox.folder().convtrack("uninstall", "--global", "--purge");
  expect([status, stderr, existsSync(sandbox.data)]).toEqual([0, expect.stringContaining("not cleared"), false]);
});
