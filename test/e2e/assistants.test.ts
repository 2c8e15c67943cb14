/** The real assistants, set up by nothing but `init`. */
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, rmSync } from "node:fs";
import { LOOKING_CALL } from "../../src/import/hook-records.ts";
import { rows } from "../history/claude-transcript.ts";
import { succeed, withNewGit, withOldGit } from "../setup/support.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { ASSISTANTS } from "./real-assistants.ts";

setDefaultTimeout(300_000);

const FILES = { "cart.js": "export const total = 0;\n", "price.js": "export const price = 1;\n", "src/index.js": "" };
const EDIT = { edit: "cart.js", old: "export const total = 0;", new: "export const total = 42;" };

function start(name, flags = [], sandbox = new Sandbox()) {
  const repo = sandbox.repo("shop", FILES);
  succeed(flags.includes("--global") ? sandbox.folder() : repo, "init", "--assistant", name, ...flags);
  return { sandbox, repo };
}

const promptsIn = (message) => [...message.matchAll(/^\W*• (.*)$/gm)].map(([, prompt]) => prompt);

/** What went to the model, less the system prompt and the list of tools. */
const conversationOf = (requests) =>
  JSON.stringify(requests.map(({ messages, input, contents }) => messages ?? input ?? contents));

async function expectDelegation(name, more) {
  const { repo } = start(name);
  const steps = [{ subagent: [{ write: "NOTES.md", content: "# Notes\n" }], ...more }];
  await driveAssistant(name, repo, { prompt: "Have someone add notes", steps });
  expect(repo.read("NOTES.md")).toBe("# Notes\n");
  repo.flush().commit("Add notes");
  expect(promptsIn(repo.message())).toEqual(["Have someone add notes"]);
  expect(repo.flush().json("why", "NOTES.md:1").ai).toMatchObject({
    prompt: "Have someone add notes",
    evidence: "exact",
  });
  expect(repo.json("sessions").sessions).toHaveLength(1);
}

describe.each(Object.keys(ASSISTANTS))("%s", (name) => {
  test("a subagent's edit belongs to the person's prompt", () => expectDelegation(name));

  test.each([[[]], [["--global"]]])("it calls an MCP tool after nothing but init %p", async (flags) => {
    const { repo } = start(name, flags);
    const steps = [EDIT, { mcp: "get_uncommitted_work", input: {} }];
    const { requests } = await driveAssistant(name, repo, { prompt: "What is waiting?", steps });
    expect(conversationOf(requests)).toMatch(/in_next_commit\W+true/);
  });

  test("an edit, a new file and a shell edit are recorded, and the commit carries their prompts", async () => {
    const { repo } = start(name);
    const first = await driveAssistant(name, repo, {
      prompt: "Fix the total and add notes",
      steps: [EDIT, { write: "NOTES.md", content: "# Notes\n" }],
    });
    const second = await driveAssistant(name, repo, {
      prompt: "Raise the price",
      steps: [{ shell: "sed -i s/1/2/ price.js" }],
      resume: true,
    });
    repo.flush();
    expect(repo.git("status", "--porcelain")).toBe(" M cart.js\n M price.js\n?? NOTES.md");
    expect(repo.json("sessions").sessions).toMatchObject([{ assistant: name }]);
    const shown = succeed(repo, "show");
    for (const part of ["cart.js", "NOTES.md", "price.js", "sed -i s/1/2/ price.js", "Done."])
      expect(shown).toContain(part);

    repo.git("commit", "-qm", "Raise the price", "price.js");
    repo.commit("Fix the total");
    expect(promptsIn(repo.message("HEAD~"))).toEqual(["Raise the price"]);
    expect(promptsIn(repo.message())).toEqual(["Fix the total and add notes"]);
    expect(repo.flush().json("status").sessions).toEqual([]);
    expect(succeed(repo, "doctor")).toContain("last event");

    const sent = conversationOf([...first.requests, ...second.requests]);
    expect(sent).toContain("Raise the price");
    expect(sent).not.toMatch(/--from \w|hook_context|hook (success|error|feedback|additional context)|AI Provenance/i);
  });

  test("after init --global, a commit that it makes in mid-turn carries the prompt once", async () => {
    const { repo } = start(name, ["--global"], withNewGit({ besideSystemGit: true }));
    const { requests } = await driveAssistant(name, repo, {
      prompt: "Fix the total and commit",
      steps: [EDIT, { shell: "sed -i s/1/2/ price.js && git commit -am 'Fix the total'" }],
    });
    expect(repo.message()).toStartWith("Fix the total\n");
    expect(promptsIn(repo.message())).toEqual(["Fix the total and commit"]);
    expect(conversationOf(requests)).not.toMatch(/AI Provenance/i);

    repo.flush().write({ "mine.txt": "by hand\n" }).commit("Add my own file");
    expect(repo.message()).toBe("Add my own file");
  });

  test("with hooks at both levels, and started in a subfolder, each event is stored once", async () => {
    const { sandbox, repo } = start(name);
    const inner = sandbox.folder("shop/src");
    await driveAssistant(name, inner, { prompt: "Add a", steps: [{ write: "a.js", content: "a\n" }], trusted: repo });
    succeed(repo, "init", "--global", "--assistant", name);
    await driveAssistant(name, repo, { prompt: "Add b", steps: [{ write: "b.js", content: "b\n" }] });
    repo.flush().commit("Add two files");
    expect(promptsIn(repo.message())).toEqual(["Add a", "Add b"]);
  });

  test("with the binary deleted, a turn and its commit go on as if it had never been there", async () => {
    const sandbox = new Sandbox();
    const repo = sandbox.repo("shop", FILES);
    const copy = sandbox.folder("bin").file("gone");
    copyFileSync(binary, copy);
    expect(repo.exec([copy, "init", "--assistant", name]).status).toBe(0);
    rmSync(copy);
    const steps = [EDIT, { shell: "git commit -qam 'Fix the total'" }];
    const { stdout, stderr, requests } = await driveAssistant(name, repo, { prompt: "Fix the total", steps });
    expect(repo.message()).toBe("Fix the total");
    expect(stdout + stderr + conversationOf(requests)).not.toMatch(
      /gone: not found|gone: No such|hook\b[^\n"]{0,40}(fail|error)/i,
    );
  });
});

test.each(["claude", "gemini", "copilot"])(
  "%s runs no hook for a read, which is recorded all the same",
  async (name) => {
    const { repo } = start(name);
    const steps = [{ read: "cart.js" }, { shell: "sed -i s/1/2/ price.js" }, { subagent: [{ read: "src/index.js" }] }];
    await driveAssistant(name, repo, { prompt: "Raise the price", steps });
    await driveAssistant(name, repo, { prompt: "Check it", steps: [{ read: "price.js" }], resume: true });
    repo.flush().json("import");
    const reads = "SELECT text, target, key FROM calls JOIN prompts ON prompts.id = prompt_id WHERE kind = 'read'";
    expect(rows(repo, `${reads} ORDER BY calls.at`)).toEqual([
      ["Raise the price", repo.file("cart.js"), LOOKING_CALL],
      ["Raise the price", repo.file("src/index.js"), LOOKING_CALL],
      ["Check it", repo.file("price.js"), LOOKING_CALL],
    ]);
    const order =
      "SELECT min(started_at) FILTER (WHERE kind = 'shell') >= min(at) FILTER (WHERE kind = 'read') FROM calls";
    expect(rows(repo, order)).toEqual([1]);
    expect(rows(repo, "SELECT path, evidence FROM edits")).toEqual([["price.js", "inferred"]]);
    expect(succeed(repo, "doctor")).toContain("Found no problems");
  },
);

test("Gemini CLI turns the hooks folder off, so before git 2.54 only the lines of its own commit name the prompt", async () => {
  const { repo } = start("gemini", [], withOldGit());
  await driveAssistant("gemini", repo, { prompt: "Fix the total", steps: [EDIT, { shell: "git commit -am Total" }] });
  expect(repo.flush().json("why", "cart.js:1")).toMatchObject({ ai: { assistant: "gemini", prompt: "Fix the total" } });
});

test("Copilot CLI, which also runs Claude Code's hooks, is recorded once and under its own name", async () => {
  const { repo } = start("claude,copilot");
  await driveAssistant("copilot", repo, { prompt: "Fix the total", steps: [EDIT] });
  repo.flush().commit("Fix the total");
  expect(repo.json("sessions").sessions).toMatchObject([{ assistant: "copilot" }]);
  expect(promptsIn(repo.message())).toEqual(["Fix the total"]);
});

test("two assistants that work at once in one repository do not mix", async () => {
  const { repo } = start("claude,codex");
  await Promise.all([
    driveAssistant("claude", repo, { prompt: "Fix the total", steps: [EDIT] }),
    driveAssistant("codex", repo, { prompt: "Add notes", steps: [{ write: "NOTES.md", content: "# Notes\n" }] }),
  ]);
  repo.flush().git("commit", "-qm", "Total", "cart.js");
  expect(promptsIn(repo.message())).toEqual(["Fix the total"]);
  repo.commit("Notes");
  expect(promptsIn(repo.message())).toEqual(["Add notes"]);
});

describe("Claude Code", () => {
  test("before git 2.54 too, its first commit after init --global carries the prompt", async () => {
    const { repo } = start("claude", ["--global"], withOldGit());
    await driveAssistant("claude", repo, { prompt: "Fix the total", steps: [EDIT, { shell: "git commit -am Total" }] });
    expect(promptsIn(repo.message())).toEqual(["Fix the total"]);
  });

  test("a background subagent's notice that it has finished is no prompt", () =>
    expectDelegation("claude", { background: true }));

  test("prompts follow edits into a repository from a folder that is none", async () => {
    const { sandbox, repo } = start("claude", ["--global"]);
    await driveAssistant("claude", sandbox.folder("."), {
      prompt: "Fix the total",
      steps: [{ ...EDIT, edit: "shop/cart.js" }],
    });
    repo.flush().commit("Fix the total");
    expect(promptsIn(repo.message())).toEqual(["Fix the total"]);
  });

  test("a new work tree is recorded without another init", async () => {
    const { sandbox, repo } = start("claude");
    repo.git("worktree", "add", "../feature");
    const tree = sandbox.folder("feature");
    await driveAssistant("claude", tree, { prompt: "Fix the total", steps: [EDIT] });
    tree.flush().commit("Fix the total");
    expect(promptsIn(tree.message())).toEqual(["Fix the total"]);
  });

  test("our hooks change nothing in what goes to the model", async () => {
    const { sandbox, repo } = start("claude");
    // Without the skill and the MCP server, which are there to be seen.
    rmSync(repo.file(".claude/skills"), { recursive: true });
    async function sentInTurn() {
      sandbox.folder(sandbox.home).write({ ".claude.json": "{}" });
      const { requests } = await driveAssistant("claude", repo, {
        prompt: "Fix the total",
        steps: [EDIT, { shell: "true" }],
      });
      repo.flush().git("checkout", "cart.js");
      const texts = requests.map(({ system, messages, tools }) => JSON.stringify({ system, messages, tools }, null, 1));
      return texts.join("\n").replace(/toolu_\w+|[0-9a-f-]{36}/g, "id");
    }
    const withHooks = await sentInTurn();
    expect(repo.json("sessions").sessions).toHaveLength(1);
    repo.write({ ".claude/settings.local.json": "{}" });
    expect(withHooks).toBe(await sentInTurn());
  });

  test("it loads the skill, whose command works", async () => {
    const { repo } = start("claude");
    const steps = [{ name: "Skill", input: { skill: "convtrack-read" } }, { shell: `${binary} read --user` }];
    const { requests } = await driveAssistant("claude", repo, { prompt: "What did I ask?", steps });
    expect(conversationOf(requests)).toContain(`\`${binary} read --user --assistant\``);
    expect(conversationOf(requests)).toMatch(/<user_1>(\\n)?What did I ask\?/);
  });
});
