import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { text, Workshop } from "./workshop.ts";

const code = (name) => text(`export function ${name}(amount) {`, `  return amount * rates.${name};`, "}");

/** A bare remote, and a way to clone it into a home of its own. */
function team() {
  const sandbox = new Sandbox();
  const remote = sandbox.folder("remote.git");
  remote.git("clone", "-q", "--bare", sandbox.repo().path, ".");
  const clone = () => {
    const repo = new Sandbox().folder("shop");
    repo.git("clone", "-q", `file://${remote.path}`, ".");
    return repo;
  };
  return {
    remote,
    clone,
    member: (options) => new Workshop({ repo: clone(), now: Date.now() - 86_400_000, ...options }),
  };
}

async function work(shop, name) {
  shop.prompt(`Add ${name}`, name).write(`${name}.js`, code(name));
  return shop.origin === "import" ? shop.commitUnseen(name) : shop.commit(name);
}

const everShared = (remote) => remote.git("log", "-p", "refs/notes/convtrack");

function sync(repo, ...args) {
  const { status, stdout, stderr } = repo.convtrack("sync", ...args);
  expect([status, stderr]).toEqual([0, ""]);
  return stdout;
}

function installHook(folder, path, script) {
  folder.write({ [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(folder.file(path), 0o755);
}

test("a teammate's clone answers why, and only for commits that were pushed", async () => {
  const { remote, clone, member } = team();
  const shop = member();
  await work(shop, "tax");
  shop.git("push", "-q");
  await work(shop, "unreleased");

  expect(sync(shop.repo, "--dry-run")).toContain(
    "Would share with origin the notes of 1 commit, with 1 prompt excerpt",
  );
  sync(shop.repo, "--fetch");
  expect(remote.git("for-each-ref", "refs/notes")).toBe("");
  expect(sync(shop.repo)).toMatch(/> Add tax\n[\s\S]*Shared 1 note\.\nKept back the notes of 1 commit/);
  expect(everShared(remote)).not.toContain("unreleased");
  expect(sync(shop.repo)).toContain("nothing new to share");

  const other = clone();
  expect(other.convtrack("why", "tax.js:2-3").stderr).toContain("`convtrack sync --fetch`");
  expect(sync(other, "--fetch")).toBe("Fetched 1 note from origin.\n");
  expect(other.json("why", "tax.js:2")).toMatchObject({
    ai: { session_id: "tax", prompt: "Add tax" },
    explanation: null,
  });
});

test("two who share at once both get through, and neither forces", async () => {
  const { remote, clone, member } = team();
  remote.git("config", "receive.denyNonFastForwards", "true");
  const [first, second] = [member(), member()];
  await work(first, "tax");
  first.git("push", "-q");
  second.git("pull", "-q");
  await work(second, "duty");
  second.git("push", "-q");
  // The first member's whole sync runs while the second's push is in flight.
  const race = `rm "$0"; env -i HOME=${first.repo.sandbox.home} PATH="$PATH" ${binary} -C ${first.repo.path} sync`;
  installHook(remote, "hooks/pre-receive", race);
  expect(sync(second.repo)).toContain("Fetched 1 note");

  const other = clone();
  sync(other, "--fetch");
  expect(other.json("log", "-n", "2").commits.map((commit) => commit.sessions[0].session_id)).toEqual(["duty", "tax"]);
});

test("two notes of one commit are merged by line, and then stay put", async () => {
  const { remote, member } = team();
  const [first, second] = [member(), member()];
  second.prompt("Add duty", "duty").record({ type: "write", path: "duty.js", before: "", after: code("duty") });
  first.repo.write({ "duty.js": code("duty") });
  await work(first, "tax");
  first.git("push", "-q");
  second.git("pull", "-q");
  for (const shop of [second, first, second]) sync(shop.repo);
  const tip = remote.git("rev-parse", "refs/notes/convtrack");
  for (const shop of [first, second]) {
    sync(shop.repo);
    expect(shop.repo.json("log", "-n", "1").commits[0].ai_lines).toBe(6);
  }
  expect(remote.git("rev-parse", "refs/notes/convtrack")).toBe(tip);
});

test.each(["before", "after"])("a squash on the server is recovered when the author syncs %s it", async (when) => {
  const { remote, clone, member } = team();
  const shop = member();
  shop.git("checkout", "-qb", "feature");
  await work(shop, "tax");
  shop.type("tax.js", "}\n", "}\n// Checked against the tables\n");
  await work(shop, "duty");
  shop.git("push", "-q", "origin", "feature");
  if (when === "before") sync(shop.repo);
  remote.git(
    "update-ref",
    "refs/heads/main",
    remote.git("commit-tree", "-p", "main", "-m", "Squashed", "feature^{tree}"),
  );
  remote.git("branch", "-D", "feature");
  if (when === "after") {
    shop.git("fetch", "-q", "--prune");
    sync(shop.repo);
  }

  const other = clone();
  expect(other.json("why", "tax.js:1").ai).toBeNull();
  expect(other.json("log", "-n", "1").commits[0].ai_lines).toBe(0);
  sync(other, "--fetch");
  expect(other.json("blame", "tax.js").lines.map(({ ai }) => ai?.prompt)).toEqual([
    "Add tax",
    "Add tax",
    "Add tax",
    undefined,
  ]);
  expect(other.json("log", "-n", "1").commits[0]).toMatchObject({ subject: "Squashed", added_lines: 7, ai_lines: 6 });
});

test("what import attributed is shared only when asked", async () => {
  const { remote, member } = team();
  const shop = member({ origin: "import" });
  await work(shop, "tax");
  await shop.import();
  shop.git("push", "-q");
  expect(sync(shop.repo)).toContain("--imported shares it");
  expect(remote.git("for-each-ref", "refs/notes")).toBe("");
  sync(shop.repo, "--imported");
  expect(everShared(remote)).toContain("Add tax");
});

test("with commit blocks off, lines are shared without their prompts", async () => {
  const { remote, clone, member } = team();
  const shop = member();
  await work(shop, "tax");
  shop.git("push", "-q");
  shop.repo.sandbox.configure({ commitBlock: false });
  sync(shop.repo);
  expect(everShared(remote)).not.toContain("Add tax");
  const other = clone();
  sync(other);
  expect(other.convtrack("why", "tax.js:1").stdout).toContain("The prompt was not shared.");
});

test("damaged, hostile and newer notes do no harm, and are not overwritten", async () => {
  const { remote, member } = team();
  const shop = member();
  const commits = [await work(shop, "tax"), await work(shop, "duty"), await work(shop, "toll")];
  shop.git("push", "-q");
  const note = JSON.parse(shop.git("notes", "--ref=convtrack", "show", commits[0]));
  Object.assign(note.prompts[0], { excerpt: "\x1b]0;title\x07Add\u202e tax\nforged", model: { not: "text" } });
  const [range] = note.files[0].ranges;
  note.files[0].ranges.push({ ...range, start: 4, end: 1e15 }, { ...range, prompt: "length" }, null);
  const texts = [JSON.stringify(note), '{"version":2}', "\x01 not JSON"];
  for (const [index, commit] of commits.entries())
    remote.git("notes", "--ref=convtrack", "add", "-m", texts[index], commit);

  const other = member().repo;
  sync(other);
  expect(other.json("why", "tax.js:3").ai).toMatchObject({ prompt: "Add tax forged", model: null });
  expect(other.json("log").commits.map((commit) => commit.ai_lines)).toEqual([0, 0, 3, 0]);
  sync(shop.repo);
  expect(remote.git("notes", "--ref=convtrack", "show", commits[1])).toBe('{"version":2}');
  expect(shop.repo.json("why", "toll.js:1").ai.prompt).toBe("Add toll");
});

test("a remote that refuses notes is reported", async () => {
  const { remote, member } = team();
  const shop = member();
  await work(shop, "tax");
  shop.git("push", "-q");
  installHook(remote, "hooks/pre-receive", "echo 'No notes here'; exit 1");
  expect(shop.repo.convtrack("sync")).toMatchObject({ status: 1, stderr: expect.stringContaining("No notes here") });
  expect(shop.git("for-each-ref", "refs/convtrack")).toBe("");
});

test("syncOnPush shares after a push that succeeds, and only when it is on", () => {
  const { remote, clone } = team();
  const repo = installGitHooks(clone());
  installHook(repo, ".git/hooks/pre-push", `${binary} hook pre-push "$@"`);
  const add = (name) => {
    new ClaudeSession(repo).prompt(`Add ${name}`).write(`${name}.js`, code(name)).stop();
    repo.commit(name);
    return repo.exec(["git", "push", "-q"]).status;
  };
  add("tax");
  repo.flush();
  expect(remote.git("for-each-ref", "refs/notes")).toBe("");

  repo.sandbox.configure({ syncOnPush: true });
  installHook(remote, "hooks/update", 'case "$1" in refs/heads/*) sleep 0.3; test ! -e closed;; esac');
  add("duty");
  repo.flush();
  expect(everShared(remote)).toContain("Add duty");

  remote.write({ closed: "" });
  expect(add("refused")).toBe(1);
  repo.flush();
  expect(everShared(remote)).not.toContain("refused");
});
