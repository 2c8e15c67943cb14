/** What must hold of every real assistant, set up by nothing but `init`. */
import { expect, test } from "bun:test";
import { copyFileSync, rmSync } from "node:fs";
import { succeed, withNewGit } from "../setup/support.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";

const FILES = { "cart.js": "export const total = 0;\n", "price.js": "export const price = 1;\n", "src/index.js": "" };
export const EDIT = { edit: "cart.js", old: "export const total = 0;", new: "export const total = 42;" };

export function start(name, flags = [], sandbox = new Sandbox()) {
  const repo = sandbox.repo("shop", FILES);
  succeed(flags.includes("--global") ? sandbox.folder() : repo, "init", "--assistant", name, ...flags);
  return { sandbox, repo };
}

export const promptsIn = (message) => [...message.matchAll(/^\W*• (.*)$/gm)].map(([, prompt]) => prompt);

/** What went to the model, less the system prompt and the list of tools. */
export const conversationOf = (requests) =>
  JSON.stringify(requests.map(({ messages, input, contents }) => messages ?? input ?? contents));

export async function expectDelegation(who, more) {
  const { repo } = start(who.name ?? who);
  const steps = [{ subagent: [{ write: "NOTES.md", content: "# Notes\n" }], ...more }];
  await driveAssistant(who, repo, { prompt: "Have someone add notes", steps });
  expect(repo.read("NOTES.md")).toBe("# Notes\n");
  repo.flush().commit("Add notes");
  expect(promptsIn(repo.message())).toEqual(["Have someone add notes"]);
  expect(repo.flush().json("why", "NOTES.md:1").ai).toMatchObject({
    prompt: "Have someone add notes",
    evidence: "exact",
  });
  expect(repo.json("sessions").sessions).toHaveLength(1);
}

/** `who` is a description with a `name`, as `driveAssistant` takes. It may say `userServersOnly` or `cannotResume`. */
export function sharedScenarios(who) {
  const { name } = who;

  if (who.subagent) test("a subagent's edit belongs to the person's prompt", () => expectDelegation(who));

  const scopes = who.userServersOnly ? [[["--global"]]] : [[[]], [["--global"]]];
  test.each(scopes)("it calls an MCP tool after nothing but init %p", async (flags) => {
    const { repo } = start(name, flags);
    const steps = [EDIT, { mcp: "get_uncommitted_work", input: {} }];
    const { requests } = await driveAssistant(who, repo, { prompt: "What is waiting?", steps });
    expect(conversationOf(requests)).toMatch(/in_next_commit\W+true/);
  });

  test("an edit, a new file and a shell edit are recorded, and the commit carries their prompts", async () => {
    const { repo } = start(name);
    const first = await driveAssistant(who, repo, {
      prompt: "Fix the total and add notes",
      steps: [EDIT, { write: "NOTES.md", content: "# Notes\n" }],
    });
    const second = await driveAssistant(who, repo, {
      prompt: "Raise the price",
      steps: [{ shell: "sed -i s/1/2/ price.js" }],
      resume: true,
    });
    repo.flush();
    expect(repo.git("status", "--porcelain")).toBe(" M cart.js\n M price.js\n?? NOTES.md");
    expect(repo.json("sessions").sessions).toMatchObject(Array(who.cannotResume ? 2 : 1).fill({ assistant: name }));
    const shown = repo
      .json("sessions")
      .sessions.map(({ session_id }) => succeed(repo, "show", session_id))
      .join("");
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
    const { requests } = await driveAssistant(who, repo, {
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
    await driveAssistant(who, inner, { prompt: "Add a", steps: [{ write: "a.js", content: "a\n" }], trusted: repo });
    succeed(repo, "init", "--global", "--assistant", name);
    await driveAssistant(who, repo, { prompt: "Add b", steps: [{ write: "b.js", content: "b\n" }] });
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
    const { stdout, stderr, requests } = await driveAssistant(who, repo, { prompt: "Fix the total", steps });
    expect(repo.message()).toBe("Fix the total");
    expect(stdout + stderr + conversationOf(requests)).not.toMatch(
      /gone: not found|gone: No such|hook\b[^\n"]{0,40}(fail|error)/i,
    );
  });
}
