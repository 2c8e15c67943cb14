import { describe, expect, test } from "bun:test";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOUR } from "../../src/text/format.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { findTool, Sandbox } from "../support/sandbox.ts";

/** Each of three prompts rewrote one file, and its commit is on `main`; a fourth's is on `side`. */
function history(sandbox = new Sandbox()) {
  const repo = sandbox.repo("shop", null);
  const transcript = new ClaudeTranscript(sandbox, repo.path, { at: MARCH });
  for (const [name, path] of Object.entries({ first: "a.ts", second: "a.ts", third: "ü.ts", aside: "side.ts" })) {
    if (name === "aside") repo.git("switch", "-qc", "side", "HEAD~2");
    transcript.prompt(`Add ${name}`).write(path, code(name));
    commitAt(repo.write({ [path]: code(name) }), transcript.at + 60_000, `Añade ${name}`);
    transcript.at += HOUR;
  }
  repo.git("switch", "-q", "main");
  return { repo, transcript };
}

function damage(repo, name, content) {
  const file = repo.file(`.git/objects/${repo.git("rev-parse", name).replace(/^../, "$&/")}`);
  const bytes = readFileSync(file);
  rmSync(file);
  if (content) writeFileSync(file, content(bytes));
  return () => writeFileSync(file, bytes);
}

const aiLines = (repo, range = "main") => repo.json("log", range).commits.map(({ ai_lines }) => ai_lines);

describe.each([...new Set([Bun.which("git"), findTool("git")])])("with %s", (git) => {
  const sandbox = () => new Sandbox({ path: dirname(git) });

  test.each([
    ["a missing blob", "side:side.ts", null],
    ["a damaged blob", "side:side.ts", (bytes) => bytes.subarray(0, -12)],
    ["a missing tree", "side^{tree}", null],
    ["a damaged commit", "side", () => "junk"],
  ])("%s costs one commit, until it is back", (_, name, content) => {
    const { repo } = history(sandbox());
    const restore = damage(repo, name, content);
    const { status, stdout, stderr } = repo.convtrack("import");
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringContaining("in 3 of"),
      expect.stringMatching(/skipped what git cannot read: \w+\./),
    ]);
    expect(repo.json("stats").warnings).toHaveLength(1);
    restore();
    expect(repo.json("import")).toMatchObject({ warnings: [], repositories: [{ attributed_commits: 4 }] });
  });

  test("log goes on past a commit that it cannot read, and does not call it zero", () => {
    const { repo } = history(sandbox());
    // Git would take the blob from the work tree.
    damage(repo.write({ "a.ts": null }), "main~:a.ts");
    repo.json("import");
    expect(repo.json("log").commits.map(({ recorded }) => recorded)).toEqual([true, false, true]);
    expect(repo.convtrack("log").stderr).toContain(repo.git("rev-parse", "--short=8", "main~"));
  });

  test("a commit is attributed by its hook although another branch and a note cannot be read", () => {
    const { repo } = history(sandbox());
    repo.json("import");
    damage(repo, repo.git("notes", "--ref=convtrack", "list", "main~2"), (bytes) => bytes.subarray(0, -12));
    new ClaudeSession(repo).prompt("Add more").write("more.ts", code("more")).stop();
    damage(repo, "side", () => "junk");
    installGitHooks(repo).commit("More");
    expect(repo.flush().json("log").commits).toMatchObject([
      { ai_lines: 4 },
      { ai_lines: 4 },
      { ai_lines: 3 },
      { recorded: false },
    ]);
    expect(repo.json("why", "a.ts:1").ai.prompt).toBe("Add second");
  });

  test.each(["blob:none", "tree:0"])("a clone with the filter %s downloads nothing", (filter) => {
    const { repo, transcript } = history(sandbox());
    repo.git("config", "uploadpack.allowFilter", "true");
    repo.git("clone", "-q", `--filter=${filter}`, `file://${repo.path}`, "../clone");
    const clone = repo.sandbox.folder("clone");
    transcript.prompt("Add more").write("more.ts", code("more"));
    commitAt(clone.write({ "more.ts": code("more") }), transcript.at + 60_000);
    const packs = () => clone.exec(["ls", ".git/objects/pack"]).stdout;
    const before = packs();
    expect(clone.convtrack("import", transcript.path, "--repo", ".").stderr).toContain("skipped what git cannot read");
    expect(aiLines(clone)[0]).toBe(4);
    expect(clone.convtrack("stats").stdout).toMatch(/Left out: \d commits that git cannot read/);
    expect(packs()).toBe(before);
    clone.git("log", "-p");
    expect(aiLines(clone)).not.toContain(0);
  });

  test("the user's git config changes no answer", () => {
    const answers = (config, env = {}) => {
      const { repo } = history(sandbox());
      repo.write({ revs: `${repo.git("rev-parse", "main~")}\n` });
      const prompts = { abcd: { agent_id: { tool: "cursor", id: "theirs" } } };
      const note = `b.ts\n  abcd 1\n---\n${JSON.stringify({ schema_version: "authorship/3.0.0", prompts })}`;
      commitAt(repo.write({ "b.ts": code("b") }), MARCH + 9 * HOUR, "B\n\nCo-authored-by: Codex <codex@openai.com>");
      repo.git("notes", "--ref=ai", "add", "-m", note);
      appendFileSync(join(repo.sandbox.home, ".gitconfig"), config);
      const commands = ["import", "log", "stats", "blame a.ts", "blame ü.ts", "why b.ts:1", "classify HEAD~2..HEAD"];
      return commands.map((command) => {
        const { status, stdout, stderr } = repo.convtrack(...command.split(" "), { env });
        return [status, (stdout + stderr).replaceAll(repo.path, "").replace(/\b[0-9a-f]{8}[0-9a-f-]*\b/g, "")];
      });
    };
    const config = `[blame]\nignoreRevsFile = revs\nignoreRevsFile = missing\nshowEmail\nmarkIgnoredLines\nblankBoundary
      [diff]\norderFile = missing\nnoprefix\nmnemonicPrefix\nexternal = false\nrenames = false\nrenameLimit = 1
      context = 0\nalgorithm = patience\nsuppressBlankEmpty\nrelative\nsrcPrefix = x/
      [log]\nshowSignature\nshowRoot = false\nfollow\ndecorate = full\ndate = relative\nabbrevCommit
      [color]\nui = always\ndiff = always\nstatus = always\n[notes]\ndisplayRef = refs/notes/*
      [core]\nquotepath = false\nabbrev = 4\nnotesRef = refs/notes/ai\nbigFileThreshold = 1
      [format]\npretty = oneline\n[status]\nshort\nbranch\nshowStash\nshowUntrackedFiles = no
      [grep]\npatternType = perl\n[i18n]\nlogOutputEncoding = UTF-16\ncommitEncoding = ISO-8859-1\n[trailer]\nseparators = "="\n`;
    const plain = answers("");
    expect(plain.map(([status]) => status)).toEqual(plain.map(() => 0));
    expect(answers(config, { GIT_DIFF_OPTS: "-u0" })).toEqual(plain);
  });
});
