/** The real OpenCode, in both its versions, and Kilo. */
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { readdirSync } from "node:fs";
import { rows } from "../history/claude-transcript.ts";
import { succeed } from "../setup/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { OPENCODES } from "./real-opencode.ts";
import { conversationOf, EDIT, promptsIn, sharedScenarios, start } from "./scenarios.ts";

setDefaultTimeout(300_000);

const ASK = { mcp: "get_uncommitted_work", input: {} };

const outputOf = (repo) => repo.json("stats").total.output_tokens;

describe.each(Object.keys(OPENCODES))("%s", (version) => {
  const who = OPENCODES[version];
  const { name } = who;
  // Kilo runs version 1's plugin, and takes three times as long to start.
  if (name !== "kilo") sharedScenarios(who);

  test("a fork repeats nothing, and its history gives another machine what was recorded live", async () => {
    const { sandbox, repo } = start(name);
    const steps = [{ read: "price.js" }, EDIT, { subagent: [{ write: "NOTES.md", content: "# Notes\n" }] }];
    const first = await driveAssistant(who, repo, { prompt: 'Fix the "total" now', steps });
    const write = { write: "tax.js", content: "export const tax = 0.2;\n" };
    const second = await driveAssistant(who, repo, { prompt: "Add a tax", steps: [write, ASK], resume: "fork" });
    expect(conversationOf(second.requests)).toMatch(/in_next_commit\W+true/);
    repo.flush().json("import");
    expect(repo.git("status", "--porcelain")).toBe(" M cart.js\n?? NOTES.md\n?? tax.js");
    expect(repo.has(`.${name}`)).toBe(false);
    expect(succeed(repo, "read", "--user", "-o", "-")).toMatch(/Fix the "total" now[\s\S]*Add a tax/);

    const elsewhere = new Sandbox().folder(repo.path);
    elsewhere.json("import", `${sandbox.home}/.local/share/${name}/${name}.db`);
    const responses = [...first.requests, ...second.requests].filter(({ tools }) => tools?.length).length;
    const edits = "SELECT text, path FROM edits JOIN prompts ON prompts.id = prompt_id ORDER BY edits.at";
    for (const folder of [repo, elsewhere]) {
      expect(rows(folder, "SELECT assistant FROM sessions")).toEqual([name, name]);
      expect(rows(folder, "SELECT reply FROM prompts")).toEqual(["Done.", "Done."]);
      expect(rows(folder, edits)).toEqual([
        ['Fix the "total" now', "cart.js"],
        ['Fix the "total" now', "NOTES.md"],
        ["Add a tax", "tax.js"],
      ]);
      expect(rows(folder, "SELECT target FROM calls WHERE kind = 'read'")).toContain(repo.file("price.js"));
      expect(outputOf(folder)).toBe(20 * responses);
    }

    succeed(repo, "uninstall");
    expect(repo.has(`${name}.json`)).toBe(false);
    const settings = readdirSync(`${sandbox.home}/.config/${name}`, { recursive: true });
    expect(settings.filter((path) => path.includes("convtrack"))).toEqual([]);
  });

  test("a commit of the person's work that it is asked to make is tied to its session, even in a subagent", async () => {
    const { repo } = start(name);
    repo.write({ "mine.txt": "by hand\n" });
    await driveAssistant(who, repo, {
      prompt: "Commit my notes",
      steps: [{ shell: "git add -A && git commit -m Mine" }],
    });
    expect(promptsIn(repo.message())).toEqual(["Commit my notes"]);
    repo.write({ "mine.txt": "by hand again\n" });
    const steps = [{ subagent: [{ shell: "git commit -am Again" }] }];
    await driveAssistant(who, repo, { prompt: "Have someone commit my notes", steps });
    expect(promptsIn(repo.message())).toEqual(["Have someone commit my notes"]);
  });
});

test("a repository that was not set up is not recorded", async () => {
  const { sandbox, repo } = start("opencode");
  await driveAssistant(OPENCODES.opencode2, sandbox.repo("shop-two"), { prompt: "Say hello" });
  expect(repo.flush().json("sessions", "--all").sessions).toEqual([]);
});

test("of version 2's refusals, only words that were given in answer are the person's", async () => {
  const { sandbox, repo } = start("opencode");
  // It stands in for a policy, and for a person who is asked about cents.js. `run` itself answers for asked.js.
  const plugin = `export default { id: "guard", async setup({ permission, tool }) {
    await permission.hook("evaluate", (request) => {
      if (/policy/.test(request.resources)) Object.assign(request, { effect: "deny", message: "Not on a Friday" });
      if (/asked|cents/.test(request.resources)) request.effect = "ask";
      if (!/cents/.test(request.resources)) return;
      const answer = async () => {
        const [asked] = await permission.list({ sessionID: request.sessionID });
        if (!asked) return setImmediate(answer);
        await permission.reply({ sessionID: asked.sessionID, requestID: asked.id, decision: "reject", message: "Use cents" });
      };
      answer().catch(() => {});
    });
  } };`;
  sandbox.folder("home/.config/opencode/plugins").write({ "guard.js": plugin });
  const steps = ["policy.js", "asked.js", "cents.js"].map((write) => ({ write, content: "1\n" }));
  const { requests } = await driveAssistant(OPENCODES.opencode2, repo, { prompt: "Add prices", steps });
  expect(conversationOf(requests)).toMatch(/Not on a Friday.*non-interactive run.*Use cents/);
  repo.flush().json("import");
  expect(rows(repo, "SELECT text, joins FROM prompts ORDER BY at")).toEqual([
    ["Add prices", null],
    ["Use cents", "refusal"],
  ]);
});
