/** Whatever is on a branch or in the work tree may be pushed or packed. */
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { chmodSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import branchesStep from "../../src/store/schema/branches.sql" with { type: "text" };
import { ClaudeSession } from "../support/claude-session.ts";
import { findTool, Sandbox } from "../support/sandbox.ts";
import { branches, FILES, filesOf, finish, notes, shop, summaries, summaryOf } from "./shop.ts";

const init = (repo, ...flags) => repo.convtrack("init", "--assistant", "claude", ...flags).stdout;
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

describe("an assistant's session gets a branch", () => {
  test("only after init --branches, which a later init keeps and uninstall forgets", () => {
    const repo = new Sandbox().repo("shop", { ".talk/config.json": "{}" });
    expect(init(repo)).toContain("Conversation branches are off. `convtrack init --branches`");
    init(repo, "--branches", "--dry-run");
    finish(notes(repo));
    expect([branches(repo), summaries(repo).length]).toEqual([[], 1]);

    expect(init(repo, "--branches")).toContain("Conversation branches are on.");
    expect(init(repo)).toContain("Conversation branches are on.");
    finish(notes(repo, "More", "MORE.md"));
    expect([branches(repo).length, repo.git("status", "--porcelain")]).toEqual([1, "?? MORE.md\n?? NOTES.md"]);
    expect(repo.json("status").leftover_branches).toEqual([]);

    repo.convtrack("uninstall");
    expect(init(repo)).toContain("Conversation branches are off.");
    expect(repo.convtrack("status").stdout).toMatch(/`git push --all` would publish:\n +1 branch; `convtrack prune`/);
  });

  test.each(["autoCreateBranch", "switchToBranch"])(
    "after init --global, once %s is set, but not by a clone",
    (name) => {
      const repo = new Sandbox().repo("shop", {
        ".talk/config.json": JSON.stringify({ [name]: true, autoCommit: true }),
      });
      init(repo, "--global");
      finish(notes(repo));
      expect(branches(repo)).toEqual([]);
      repo.convtrack("config", "set", name, "true");
      finish(notes(repo, "Add a plan", "PLAN.md"));
      expect(branches(repo)).toHaveLength(1);
    },
  );

  test("in any repository after init --global --branches, unless its settings say no", () => {
    const repo = new Sandbox().repo();
    init(repo, "--global", "--branches");
    finish(notes(repo));
    expect(branches(repo)).toHaveLength(1);
    repo.convtrack("config", "set", "--repo", "autoCreateBranch", "false");
    expect(init(repo, "--branches")).toContain(`is false in ${repo.file(".talk/config.json")}`);
  });

  test.each([
    [{ autoCreateBranch: true }, 1],
    [{ autoCommit: true }, 1],
    [{ switchToBranch: true }, 1],
    [{ switchToBranch: true, autoCreateBranch: false }, 0],
    [{ autoCommit: false, branchPrefix: "claude-conv-x" }, 0],
  ])("or by the settings %j", (settings, count) => {
    const repo = shop({ branches: false });
    repo.sandbox.configure(settings);
    finish(notes(repo));
    expect(branches(repo)).toHaveLength(count);
  });
});

test.each([
  [{}, 1],
  [{ TRACKER_AUTO_CREATE_BRANCH: "false" }, 0],
])("hook start, action and end make a branch unless told not to (%j)", (env, count) => {
  const repo = new Sandbox({ env }).repo();
  repo.convtrack("hook", "start", "My task");
  const parameters = { file_path: "README.md", old_string: "...", new_string: "..." };
  repo.write({ "README.md": "# Store\n" });
  repo.convtrack("hook", "action", JSON.stringify({ tool: { name: "Edit", parameters } }));
  repo.convtrack("hook", "end");
  expect(branches(repo)).toHaveLength(count);
});

describe("a branch leaves out, and status names,", () => {
  const leftOut = (repo) => repo.json("status").left_out_of_branches.map(({ path, reason }) => `${path} ${reason}`);
  const taken = (repo) => filesOf(repo, `${branches(repo).at(-1)}~`);
  const append = (repo, name, text) => repo.write({ [name]: repo.read(name) + text });

  test("secrets, by content or by name, but not one that was committed already", () => {
    const repo = shop({ files: { ...FILES, "fixture.js": `const token = "${TOKEN}";\nconst size = 1;\n` } });
    const session = notes(repo).write(".env", "SALT=pepper\n").write(".env.example", "SALT=\n");
    session.write("deploy.sh", `gh auth login --with-token ${TOKEN}\n`).edit("fixture.js", "size = 1", "size = 2");
    finish(session.stop());
    expect(taken(repo)).toEqual([".env.example", "NOTES.md", "fixture.js"]);
    expect(repo.convtrack("status").stdout).toContain("  .env holds a secret\n  deploy.sh holds a secret");
    expect(summaryOf(repo)).toContain("**.env**: is left out of the branch, as it holds a secret");
    expect(repo.exec(["git", "cat-file", "-e", repo.git("hash-object", "deploy.sh")]).status).toBe(1);
    repo.write({ ".gitignore": ".env\n" }).commit("All but .env");
    expect(leftOut(repo)).toEqual([]);
  });

  test("a huge file, and is not made if nothing else is left", () => {
    const repo = shop();
    finish(new ClaudeSession(repo).prompt("Make data").write("rows.csv", "1,2,3,4\n".repeat(150_000)).stop());
    expect([branches(repo), leftOut(repo)]).toEqual([[], ["rows.csv size"]]);
  });

  test.each([
    ["typed beside the session's edit", (repo) => append(repo, "cart.js", "// mine\n"), () => {}],
    ["typed afterwards", () => {}, (repo) => append(repo, "cart.js", "// mine\n")],
    ["that repeats a line", () => {}, (repo) => append(repo, "cart.js", "}\n")],
    ["that removes a line", () => {}, (repo) => repo.write({ "cart.js": repo.read("cart.js").replace("}\n", "") })],
  ])("a person's change %s", (_, before, after) => {
    const repo = shop();
    before(repo);
    const session = notes(repo).edit("cart.js", "items.length", "items.length * 2").stop();
    after(repo.flush());
    finish(session);
    expect([taken(repo), leftOut(repo)]).toEqual([["NOTES.md"], ["cart.js person"]]);
  });

  test("a person's lines that the session only rewrote, copied or moved", () => {
    const repo = shop().write({ "draft.md": "A private thought\n", "diary.md": "Dear diary, today\n" });
    append(repo, "README.md", "Mine.\n");
    const session = notes(repo).shell("cp diary.md copy.md; mv README.md GUIDE.md; cp cart.js basket.js");
    finish(session.write("draft.md", "A private thought\nAnd a reply\n").stop());
    expect(taken(repo)).toEqual(["NOTES.md", "basket.js"]);
    expect(leftOut(repo)).toEqual(expect.arrayContaining(["GUIDE.md person", "copy.md person", "draft.md person"]));
  });

  test("a file with no text to go by, if it was saved again", () => {
    const repo = shop();
    const session = notes(repo);
    for (const name of ["a.bin", "b.bin"]) session.write(name, "\0\0one");
    utimesSync(repo.flush().write({ "b.bin": "\0\0two" }).file("b.bin"), new Date(), new Date(Date.now() + 1000));
    finish(session.stop());
    expect([taken(repo), leftOut(repo)]).toEqual([["NOTES.md", "a.bin"], ["b.bin person"]]);
  });

  test("but not a file that a formatter laid out anew", () => {
    const repo = shop();
    const session = new ClaudeSession(repo).prompt("Add sizes").write("sizes.js", "export const sizes = ['s','m']\n");
    repo.write({ "sizes.js": 'export const sizes = [\n  "s",\n  "m",\n];\n' });
    finish(session.stop());
    expect([taken(repo), leftOut(repo)]).toEqual([["sizes.js"], []]);
  });

  test("nor the work of commands that spell it out or write a lock file", () => {
    const repo = shop();
    const npm = `echo '{"lockfileVersion":3}' | tr 3 4 > package-lock.json`;
    const session = new ClaudeSession(repo).prompt("Use the shell").shell(npm).shell("sed -i s/One/Uno/ README.md");
    finish(session.shell("cat > tax.js <<'EOF'\nexport const rate = 0.2;\nEOF").stop());
    expect([taken(repo), leftOut(repo)]).toEqual([["README.md", "package-lock.json", "tax.js"], []]);
  });

  test("a person's later edit, when a reopened session goes on with its branch", () => {
    const repo = shop();
    const session = finish(notes(repo));
    session.prompt("More").edit("NOTES.md", "# NOTES", "# Notes").write("MORE.md", "more\n").stop();
    append(repo.flush(), "NOTES.md", "Mine.\n");
    finish(session);
    expect([taken(repo), repo.git("show", `${branches(repo)[0]}:NOTES.md`)]).toEqual([["MORE.md"], "# NOTES.md"]);
  });
});

test("a commit runs git no more often for old branches", () => {
  const repo = shop();
  const spy = repo.sandbox.folder("spy").write({ git: '#!/bin/sh\necho "$*" >> "$0.log"\nexec git "$@"\n' });
  chmodSync(spy.file("git"), 0o755);
  repo.sandbox.configure({ gitCommand: spy.file("git") });
  const runs = () => {
    spy.write({ "git.log": "" });
    repo.write({ "README.md": `${repo.read("README.md")}More.\n` }).commit("Mine");
    repo.flush();
    return spy.read("git.log").split("\n").length;
  };
  const leaveBranch = (name) => {
    finish(
      new ClaudeSession(repo).prompt(name).edit("README.md", "# Shop\n", `# Shop\n${name} writes this line\n`).stop(),
    );
    repo.git("restore", "README.md");
    runs();
  };
  leaveBranch("First");
  const withOne = runs();
  for (const name of ["Second", "Third", "Fourth"]) leaveBranch(name);
  expect([branches(repo).length, runs() <= withOne + 2]).toEqual([4, true]);
});

describe.skipIf(!findTool("npm"))("npm pack", () => {
  const manifest = (more) => JSON.stringify({ name: "shop", version: "1.0.0", ...more });
  function packedPrompts(repo) {
    const env = { PATH: `${dirname(findTool("node"))}:${repo.sandbox.env.PATH}`, npm_config_update_notifier: "false" };
    const { stdout } = repo.exec([findTool("npm"), "pack", "--dry-run", "--json", "--offline"], { env });
    const paths = JSON.parse(stdout)[0].files.map(({ path }) => path);
    return paths.filter((path) => repo.read(path).includes("Between us"));
  }

  test.each([
    ["no rules", {}],
    ["an .npmignore", { ".npmignore": "test/\n" }],
    ["a list of files", { "package.json": manifest({ files: ["**/*.md", ".talk"] }) }],
    ["a .talk/.gitignore of the project's", { ".talk/.gitignore": "*.tmp\n" }],
    ["a .talk/.npmignore", { ".talk/.npmignore": "" }],
  ])("takes no prompt from a package with %s", (_, files) => {
    const repo = new Sandbox().repo("shop", { "package.json": manifest(), ...files });
    init(repo);
    finish(notes(repo, "Between us"));
    expect([summaries(repo).length, packedPrompts(repo)]).toEqual([1, []]);
    expect(repo.git("status", "--porcelain")).toBe("?? NOTES.md");
  });

  test("nor from summaries that only info/exclude hid, once the store is upgraded", () => {
    const env = { TRACKER_TALK_DIR: "notes [ai]" };
    const repo = new Sandbox().repo("shop", { "package.json": manifest() });
    repo.convtrack("hook", "start", "Between us", { env });
    repo.convtrack("hook", "end", { env });
    repo.flush().write({ "notes [ai]/.gitignore": null });
    expect(packedPrompts(repo)).toHaveLength(2);
    {
      using database = new Database(`${repo.sandbox.data}/store.db`);
      database.run(`PRAGMA busy_timeout = 10000; DROP TABLE left_out; ${branchesStep}`);
    }
    expect([packedPrompts(repo.flush()), repo.git("status", "--porcelain")]).toEqual([[], ""]);
  });

  test("but takes summaries that are shared", () => {
    const repo = new Sandbox().repo("shop", { "package.json": manifest() });
    init(repo);
    finish(notes(repo, "Between us"));
    repo.sandbox.configure({ shareSummaries: true });
    finish(notes(repo, "More", "MORE.md"));
    expect(packedPrompts(repo)).toHaveLength(2);
    expect(repo.git("status", "--porcelain")).toContain("?? .talk/");
  });
});
