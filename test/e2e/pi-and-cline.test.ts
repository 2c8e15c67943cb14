import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { rows } from "../history/claude-transcript.ts";
import { succeed } from "../setup/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { CLINE, PI } from "./plugin-assistants.ts";
import { EDIT, expectDelegation, promptsIn, sharedScenarios, start } from "./scenarios.ts";
import { SUBAGENT_TASK } from "./scripted-model.ts";

setDefaultTimeout(300_000);

describe.each([
  ["pi", PI],
  ["cline", CLINE],
])("%s", (name, who) => {
  sharedScenarios(who);

  test("a commit that it makes carries its prompt, though it wrote none of the lines", async () => {
    const { repo } = start(name);
    repo.write({ "cart.js": "by hand\n" });
    const steps = [{ shell: "git commit -qam 'Save the work'" }];
    const { stderr } = await driveAssistant(who, repo, { prompt: "Commit what I wrote", steps });
    expect(promptsIn(repo.message())).toEqual(["Commit what I wrote"]);
    expect(stderr).not.toMatch(/plugin|extension|hook/i);
  });

  test("a live turn and an imported one come out the same, with their tokens", async () => {
    const steps = [{ read: "cart.js" }, { ...EDIT, old: "no such text" }, { ...EDIT, old: "= 0", new: "= 42" }];
    const live = start(name).repo;
    const past = new Sandbox().repo("shop", { "cart.js": live.read("cart.js") });
    for (const repo of [live, past]) {
      await driveAssistant(who, repo, { prompt: "Fix the total", steps, thinkMs: 0 });
      repo.flush().commit("Fix the total");
      repo.flush().json("import");
      expect(repo.json("why", "cart.js:1").ai).toMatchObject({ assistant: name, prompt: "Fix the total" });
      expect(rows(repo, "SELECT text, reply, model FROM prompts")).toEqual([
        ["Fix the total", "Done.", "claude-sonnet-4-5"],
      ]);
      expect(rows(repo, "SELECT kind, failed FROM calls ORDER BY at").flat()).toEqual([
        "read",
        0,
        "edit",
        1,
        "edit",
        0,
      ]);
      expect(rows(repo, "SELECT sum(input), sum(output) FROM activity")).toEqual([[400, 80]]);
      expect(succeed(repo, "read", "--user")).toContain("Fix the total");
    }
  });
});

test("Pi records nothing outside the repository that it was set up for", async () => {
  const { sandbox, repo } = start("pi");
  await driveAssistant(PI, sandbox.repo("shop-two", { "a.js": "" }), { prompt: "Say hello" });
  expect(rows(repo.flush(), "SELECT count(*) FROM sessions")).toEqual([0]);
});

test("a fork of a Pi session counts the copied turn once", async () => {
  const { repo } = start("pi");
  await driveAssistant(PI, repo, { prompt: "Fix the total", steps: [EDIT] });
  const [key] = rows(repo.flush(), "SELECT key FROM sessions");
  await driveAssistant(PI, repo, { prompt: "Now explain it", flags: ["--fork", key] });
  repo.flush().json("import");
  expect(rows(repo, "SELECT text FROM prompts ORDER BY at")).toEqual(["Fix the total", "Now explain it"]);
  expect(rows(repo, "SELECT sum(output) FROM activity")).toEqual([60]);
});

test("a Pi that another starts without a session is its subagent", async () => {
  const inner = `--no-session --provider anthropic --model claude-sonnet-4-5 -p '${SUBAGENT_TASK}'`;
  const shell = `$(tr '\\0' '\\n' </proc/$PPID/cmdline | head -3) ${inner} </dev/null`;
  const who = { ...PI, subagent: () => PI.shell({ shell }) };
  await expectDelegation(who);
});
