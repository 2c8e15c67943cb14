/** The real assistants with their sandboxes on. */
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { succeed, withNewGit } from "../setup/support.ts";
import { compileAsMacos } from "../support/macos.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { pendingIn } from "../support/shop.ts";
import { withSandboxTools, writingOnly } from "./bubblewrap.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { ASSISTANTS } from "./real-assistants.ts";
import { conversationOf, EDIT, promptsIn, start } from "./scenarios.ts";

setDefaultTimeout(300_000);

const PROMPT = "Fix the total, raise the price, and commit each";

const claude = {
  ...ASSISTANTS.claude,
  name: "claude",
  args: (...given) => [...ASSISTANTS.claude.args(...given), "--settings", '{"sandbox":{"enabled":true}}'],
};

/** It may write to all of /tmp, where the tests' homes are, and not to `.git` unless the person has allowed that. */
const codex = (...flags) => ({
  ...ASSISTANTS.codex,
  name: "codex",
  args: (...given) =>
    ASSISTANTS.codex
      .args(...given)
      .flatMap((word) =>
        word === "danger-full-access"
          ? ["workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true", ...flags]
          : word,
      ),
});

/** Two commits and an amend in one command, with a question in between. */
async function expectCommits(who, repo) {
  const { sandbox } = repo;
  const shell = [
    `{ touch '${sandbox.data}/written' || echo "data folder: $?"; } 2>/dev/null`,
    "sed -i s/1/2/ price.js",
    "git commit -qm Total cart.js",
    "git commit -qm Prize price.js",
    "git commit -q --amend -m Price",
    `${sandbox.binary} why cart.js:1 --json | tr -d ' \\n"'`,
  ].join(" && ");
  const { requests } = await driveAssistant(who, repo, { prompt: PROMPT, steps: [EDIT, { shell }] });
  expect(conversationOf(requests)).toContain("data folder: 1");
  expect(conversationOf(requests)).toContain(`prompt:${PROMPT.replaceAll(" ", "")}`);
  expect(repo.git("log", "--format=%s")).toBe("Price\nTotal\nStart");
  expect(["HEAD~", "HEAD"].map((commit) => promptsIn(repo.message(commit)))).toEqual([[PROMPT], [PROMPT]]);

  expect(pendingIn(repo.flush())).toEqual([]);
  expect(repo.json("why", "cart.js:1").ai).toMatchObject({ prompt: PROMPT, evidence: "exact" });
  expect(repo.json("why", "price.js:1").ai).toMatchObject({ prompt: PROMPT, evidence: "inferred" });
  expect(readdirSync(repo.file(".git")).filter((name) => name.startsWith("convtrack-"))).toEqual([]);
  expect(succeed(repo, "doctor")).not.toContain("sandbox:");
  repo.write({ "mine.txt": "by hand\n" }).git("add", "mine.txt");
  repo.git("commit", "-qm", "Mine");
  expect(repo.message()).toBe("Mine");
}

test("Claude Code's commits get their blocks, and are recorded afterwards", () =>
  expectCommits(claude, start("claude", [], withSandboxTools(new Sandbox())).repo));

describe("Codex", () => {
  test("commits likewise where it may write to .git", () => {
    const { repo } = start("codex", [], withSandboxTools(new Sandbox()));
    return expectCommits(codex("--add-dir", repo.file(".git")), repo);
  });

  test("can ask questions where it may not", async () => {
    const { repo } = start("codex", [], withSandboxTools(new Sandbox()));
    const shell = `! test -w .git && for question in status 'blame cart.js' 'search total' 'read --user'; do
      ${binary} $question | grep -q 'Fix the total' && echo "$question: $?"; done`;
    const { requests } = await driveAssistant(codex(), repo, { prompt: "Fix the total", steps: [EDIT, { shell }] });
    for (const question of ["status", "blame cart.js", "search total", "read --user"])
      expect(conversationOf(requests)).toContain(`${question}: 0`);
  });
});

/** Seatbelt is played by bubblewrap, which lets it write where its own profiles do. `SANDBOX` is what `gemini -s` sets. */
test("Gemini CLI, run whole in a sandbox as on macOS, is recorded, and its chats are found", async () => {
  const sandbox = withNewGit({ besideSystemGit: true });
  Object.assign(sandbox, {
    binary: compileAsMacos(),
    data: join(sandbox.home, "Library/Application Support/convtrack"),
  });
  const { repo } = start("gemini", [], sandbox);
  const cache = sandbox.folder("home/.cache").path;
  const gemini = {
    ...ASSISTANTS.gemini,
    name: "gemini",
    runner: writingOnly([repo.path, sandbox.env.TMPDIR, cache]),
    env: (...given) => ({ ...ASSISTANTS.gemini.env(...given), SANDBOX: "sandbox-exec" }),
  };
  await expectCommits(gemini, repo);
  expect(readdirSync(join(cache, "convtrack"))).toEqual([]);
  expect(existsSync(join(sandbox.home, ".gemini/tmp"))).toBe(false);
  expect(succeed(repo, "read", "--user")).toContain(PROMPT);

  const installed = `../../node_modules/.cache/assistants/gemini-${gemini.version}/node_modules/${gemini.package}`;
  const bundle = join(import.meta.dir, installed, "bundle");
  const profiles = readdirSync(bundle).filter((name) => name.endsWith(".sb"));
  expect(profiles).toHaveLength(6);
  for (const name of profiles) {
    const [writable] = readFileSync(join(bundle, name), "utf8").match(/^\(allow file-write\*.*?^\)/ms);
    expect([...writable.matchAll(/HOME_DIR"\) "(.*?)"/g)].map(([, path]) => path)).toEqual(["/.npm", "/.cache"]);
  }
});
