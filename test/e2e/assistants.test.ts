/** The real assistants, set up by nothing but `init`. */
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { rmSync } from "node:fs";
import { LOOKING_CALL } from "../../src/import/hook-records.ts";
import { rows } from "../history/claude-transcript.ts";
import { succeed, withOldGit } from "../setup/support.ts";
import { binary } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { ASSISTANTS } from "./real-assistants.ts";
import { conversationOf, EDIT, expectDelegation, promptsIn, sharedScenarios, start } from "./scenarios.ts";

setDefaultTimeout(300_000);

describe.each(Object.keys(ASSISTANTS))("%s", (name) => sharedScenarios({ name, ...ASSISTANTS[name] }));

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
