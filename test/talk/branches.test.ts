import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import * as fc from "fast-check";
import { keepsChanges } from "../../src/talk/merged-branches.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary } from "../support/sandbox.ts";
import { branches, FILES, filesOf, finish, notes, shop, stateOf, summaries, summaryOf } from "./shop.ts";

const SWITCH = { TRACKER_SWITCH_TO_BRANCH: "true" };

test("a session's files go on its branch, followed by a summary that names the commit", () => {
  const repo = shop();
  repo.write({ "mine.txt": "mine\n", "README.md": "staged\n" }).git("add", "README.md");
  const session = new ClaudeSession(repo).prompt("Count prices");
  session.edit("cart.js", "items.length", "items.length * 2").write("debug.log", "ignored\n");
  repo.write({ "typed-meanwhile.txt": "mine\n" });
  const before = stateOf(repo.flush());
  finish(session.stop());

  const [branch] = branches(repo);
  const work = repo.git("rev-parse", `${branch}~`);
  expect(stateOf(repo)).toEqual(before);
  expect(`claude-conv-${summaries(repo)[0]}`).toBe(`${branch}.md`);
  expect(repo.git("rev-parse", `${branch}~2`)).toBe(repo.git("rev-parse", "HEAD"));
  expect(filesOf(repo, work)).toEqual(["cart.js"]);
  expect(repo.git("log", "-1", "--format=%an <%ae>, %cn", work)).toBe("Claude <noreply@anthropic.com>, Dev");
  expect(repo.message(work)).toMatch(/^Claude: Count prices\n\n── AI Provenance[\s\S]*• Count prices/);
  expect(filesOf(repo, branch)).toEqual([`.talk/conversations/${summaries(repo)[0]}`]);
  expect(`${repo.git("show", `${branch}:${filesOf(repo, branch)[0]}`)}\n`).toBe(summaryOf(repo));
  expect(summaryOf(repo)).toContain(`**Branch:** \`${branch}\`\n**Commit:** \`${work.slice(0, 12)}\``);
  expect(repo.json("status").total_uncommitted_prompts).toBe(1);
});

test("modes, symlinks, deletions, moves, filters and signing", () => {
  const repo = shop({ files: { ...FILES, "run.sh": "true\n", ".gitattributes": "*.up filter=up\n" } });
  repo.git("config", "--global", "filter.up.clean", "tr a-z A-Z");
  const tools = repo.sandbox.folder("tools").write({
    sign: "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '-----BEGIN PGP SIGNATURE-----\\nx\\n'",
  });
  chmodSync(tools.file("sign"), 0o755);
  repo.git("config", "--global", "gpg.program", tools.file("sign"));
  repo.git("config", "commit.gpgSign", "true");
  const session = new ClaudeSession(repo).prompt("Tidy");
  finish(
    session.shell("chmod +x run.sh; ln -s run.sh link; rm README.md; mv cart.js basket.js; echo quiet > a.up").stop(),
  );

  const [branch] = branches(repo);
  const tree = repo.git("ls-tree", "--format=%(objectmode) %(path)", branch).split("\n");
  expect(tree).toEqual(expect.arrayContaining(["100755 run.sh", "120000 link", "100644 basket.js"]));
  expect(tree.join()).not.toMatch(/README|cart/);
  expect(repo.git("show", `${branch}:a.up`)).toBe("QUIET");
  for (const commit of [branch, `${branch}~`]) expect(repo.git("cat-file", "commit", commit)).toContain("\ngpgsig ");
});

const both = [true, false];
test.each(both.flatMap((a) => both.flatMap((b) => both.map((c) => [a, b, c]))))(
  "autoCreateBranch %p, autoCommit %p, switchToBranch %p",
  (autoCreateBranch, autoCommit, switchToBranch) => {
    const repo = shop({ branches: false });
    repo.sandbox.configure({ autoCreateBranch, autoCommit, switchToBranch });
    repo.write({ "README.md": "staged\n" }).git("add", "README.md");
    finish(notes(repo));
    const [branch] = branches(repo);
    const isSwitched = autoCreateBranch && switchToBranch;
    expect({
      commits: branch && Number(repo.git("rev-list", "--count", `main..${branch}`)),
      onMain: repo.git("rev-list", "--count", "main"),
      head: repo.git("branch", "--show-current"),
      status: repo.git("status", "--porcelain"),
      summaries: summaries(repo).length,
    }).toEqual({
      commits: autoCreateBranch ? (autoCommit ? 2 : 0) : undefined,
      onMain: "1",
      head: isSwitched ? branch : "main",
      status: isSwitched && autoCommit ? "M  README.md" : "M  README.md\n?? NOTES.md",
      summaries: 1,
    });
  },
);

describe.each([{}, SWITCH])("with %j", (env) => {
  test("a detached HEAD", () => {
    const repo = shop({ env });
    repo.git("switch", "-q", "--detach");
    finish(notes(repo));
    const [branch] = branches(repo);
    expect(repo.git("rev-parse", `${branch}~2`)).toBe(repo.git("rev-parse", "main"));
    expect(repo.git("branch", "--show-current")).toBe(env === SWITCH ? branch : "");
  });

  test("no commit yet", () => {
    const repo = shop({ env, files: null });
    finish(notes(repo));
    const [branch] = branches(repo);
    expect([repo.git("rev-list", "--count", branch), filesOf(repo, `${branch}~`)]).toEqual(["2", ["NOTES.md"]]);
    expect(repo.git("branch", "--show-current")).toBe(env === SWITCH ? branch : "main");
  });

  test("a rebase in progress makes the branch wait", () => {
    const repo = shop({ env });
    repo.git("rebase", "-qi", "--root", { env: { GIT_SEQUENCE_EDITOR: "echo break >>" } });
    const session = notes(repo);
    const before = stateOf(repo);
    finish(session);
    expect([branches(repo), stateOf(repo)]).toEqual([[], before]);
    expect(repo.convtrack("status").stdout).toContain("waits until the rebase");
    repo.git("rebase", "--continue");
    expect(filesOf(repo, `${branches(repo.flush())[0]}~`)).toEqual(["NOTES.md"]);
  });

  test("a reopened session goes on with its branch", () => {
    const repo = shop({ env });
    const session = finish(notes(repo).edit("README.md", "One.", "Uno."));
    const [branch] = branches(repo);
    const first = repo.git("rev-parse", branch);
    finish(session.prompt("More").write("MORE.md", "more\n").edit("README.md", "Uno.", "One.").stop());
    expect([branches(repo), repo.git("rev-parse", `${branch}~2`)]).toEqual([[branch], first]);
    expect(repo.git("diff", "--name-only", "main", branch, "--", ":!.talk")).toBe("MORE.md\nNOTES.md");
    expect(repo.git("status", "--porcelain")).toBe(env === SWITCH ? "" : "?? MORE.md\n?? NOTES.md");
    expect(summaryOf(repo)).toContain("prompt_count: 2");
  });

  test("two sessions at once", async () => {
    const repo = shop({ env });
    const sessions = [notes(repo, "First", "A.md"), notes(repo, "Second", "B.md")];
    const end = (session) => repo.convtrackAsync("hook", "SessionEnd", { input: session.payload("SessionEnd") });
    await Promise.all(sessions.map(end));
    repo.flush();
    const holders = ["A.md", "B.md"].map((name) => repo.git("log", "--branches", "--format=%s", "--", name));
    expect(holders).toEqual(["Claude: First", "Claude: Second"]);
  });
});

test("a reopened session leaves alone a branch that the user has moved", () => {
  const repo = shop();
  const session = finish(notes(repo));
  const [branch] = branches(repo);
  const mine = repo.git("commit-tree", "-p", branch, "-m", "Mine", `${branch}^{tree}`);
  repo.git("branch", "-f", branch, mine);
  finish(session.prompt("More").write("MORE.md", "more\n").stop());
  expect([branches(repo), repo.git("rev-parse", branch)]).toEqual([[branch, `${branch}-2`], mine]);
});

test.each([
  ["committed", (repo) => repo.git("commit", "-qm", "Theirs", "README.md")],
  ["discarded", (repo) => repo.git("restore", "README.md")],
])("once the session's edit is %s, the user's next one in that file is not taken", (_, settle) => {
  const repo = shop();
  const session = notes(repo).edit("README.md", "One.", "Uno.").stop();
  settle(repo.flush());
  repo.write({ "README.md": `${repo.read("README.md")}Mine.\n` });
  finish(session);
  expect(filesOf(repo, `${branches(repo)[0]}~`)).toEqual(["NOTES.md"]);
});

test("a session that went idle, and is closed later with nothing new, gets no second branch", async () => {
  const repo = shop();
  const session = notes(repo);
  session.env = { TRACKER_IDLE_MINUTES: "0.001" };
  session.stop();
  await Bun.sleep(100);
  repo.git("branch", "-D", branches(repo.flush())[0]);
  finish(session);
  expect(branches(repo)).toEqual([]);
});

test("another assistant's work is not put down to Claude", () => {
  const repo = shop();
  const send = (event, fields) => {
    const input = JSON.stringify({ session_id: "s", cwd: repo.path, hook_event_name: event, ...fields });
    repo.convtrack("hook", event, "--from", "codex", { input });
  };
  send("UserPromptSubmit", { turn_id: "t", prompt: "Add notes" });
  repo.write({ "NOTES.md": "notes\n" });
  const command = "*** Begin Patch\n*** Add File: NOTES.md\n+notes\n*** End Patch";
  send("PostToolUse", { turn_id: "t", tool_name: "apply_patch", tool_input: { command } });
  send("SessionEnd");
  const [branch] = branches(repo.flush());
  expect(repo.git("log", "-1", "--format=%an, %s", `${branch}~`)).toBe("Codex, Codex: Add notes");
});

test("monitor makes a branch only if told to", () => {
  const repo = shop({ branches: false });
  repo.convtrack("monitor", "Write", "--", "sh", "-c", "echo a > a.txt");
  expect([branches(repo.flush()), summaries(repo).length]).toEqual([[], 1]);
  const env = { TRACKER_AUTO_CREATE_BRANCH: "true", TRACKER_AUTO_COMMIT: "true" };
  repo.convtrack("monitor", "Write", "--", "sh", "-c", "echo b > b.txt", { env });
  expect(filesOf(repo, `${branches(repo.flush())[0]}~`)).toEqual(["b.txt"]);
});

describe("branches do not pile up", () => {
  test("one goes once all its changes are committed, with more besides", () => {
    const repo = shop();
    finish(notes(repo).edit("README.md", "One.", "Uno."));
    repo.git("commit", "-qam", "Half");
    expect(branches(repo.flush())).toHaveLength(1);
    repo.write({ "NOTES.md": "# NOTES.md\nAnd mine.\n" }).commit("The rest");
    expect(branches(repo.flush())).toEqual([]);
  });

  test("a later branch takes the place of one that it contains, but not of one that it reworks", () => {
    const repo = shop();
    const edit = (from, to) => finish(new ClaudeSession(repo).prompt(to).edit("README.md", from, to).stop());
    edit("One.", "Uno.");
    edit("Three.", "Tres.");
    edit("Uno.", "Eins.");
    expect(branches(repo).map((branch) => repo.git("log", "-1", "--format=%s", `${branch}~`))).toEqual([
      "Claude: Tres.",
      "Claude: Eins.",
    ]);
  });

  test.each([
    ["moved", (repo, name) => repo.git("branch", "-f", name, `${name}~`)],
    ["pushed", (repo, name) => repo.git("update-ref", `refs/remotes/origin/${name}`, name)],
    ["checked out", (repo, name) => repo.git("worktree", "add", "-q", "../linked", name)],
  ])("one that is %s stays", (state, change) => {
    const repo = shop();
    finish(notes(repo));
    change(repo, branches(repo)[0]);
    repo.commit("All of it");
    expect(repo.flush().json("prune").branches).toMatchObject([{ state }]);
    expect(repo.json("prune", "--older-than", "0m").removed).toHaveLength(state === "pushed" ? 1 : 0);
  });

  test("prune lists the rest, and removes them only by age", () => {
    const repo = shop();
    finish(notes(repo));
    repo.git("branch", "claude-conv-ideas");
    const tip = repo.git("rev-parse", branches(repo)[0]);
    expect(repo.convtrack("prune").stdout).toMatch(/^claude-conv-\S+ .* local +Claude: Add notes\n$/);
    expect(repo.convtrack("prune", "--older-than", "soon").status).toBe(2);
    repo.convtrack("prune", "--older-than", "1 day");
    expect(repo.convtrack("prune", "--older-than", "0", "--dry-run").stdout).toStartWith("Would remove");
    expect(repo.convtrack("prune", "--older-than", "0").stdout).toContain(tip.slice(0, 12));
    expect(branches(repo)).toEqual(["claude-conv-ideas"]);
  });

  test("at a terminal, prune asks first", async () => {
    const repo = shop();
    finish(notes(repo));
    const answer = async (typed) => {
      const data = (terminal, output) => Buffer.from(output).includes("[y/N]") && terminal.write(typed);
      await Bun.spawn([binary, "prune"], { cwd: repo.path, env: repo.sandbox.env, terminal: { data } }).exited;
      return branches(repo).length;
    };
    expect([await answer("\n"), await answer("y\n")]).toEqual([1, 0]);
  });

  test("a change counts as kept exactly when all its lines are", () => {
    const fates = fc.array(fc.record({ ours: fc.boolean(), later: fc.boolean(), isNew: fc.boolean() }), {
      maxLength: 12,
    });
    const property = fc.property(fates, (lines) => {
      const text = (side) => lines.map((line, at) => (line.isNew === Boolean(line[side]) ? `${at}\n` : "")).join("");
      return keepsChanges(text(), text("ours"), text("later")) === lines.every(({ ours, later }) => !ours || later);
    });
    fc.assert(property, { seed: 5 });
  });
});
