/** The real Codex, which skips without a word the hooks that its user has not trusted. */
import { expect, setDefaultTimeout, test } from "bun:test";
import { succeed } from "../setup/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";

setDefaultTimeout(300_000);

function start() {
  const repo = new Sandbox().repo("shop", { "cart.js": "export const total = 0;\n" });
  succeed(repo, "init", "--assistant", "codex");
  return repo;
}

const EDIT = { edit: "cart.js", old: "export const total = 0;", new: "export const total = 42;" };

test("the first commit gets its block, as does one that Codex makes, and status says what to do", async () => {
  const repo = start();
  await driveAssistant("codex", repo, { prompt: "Fix the total", steps: [EDIT], trustsHooks: false });
  repo.commit("Fix");
  expect(repo.message()).toContain("• Fix the total");
  expect(repo.flush().json("why", "cart.js:1").ai).toMatchObject({ prompt: "Fix the total", evidence: "exact" });

  const steps = [{ write: "NOTES.md", content: "# Notes on the shop\n" }, { shell: "git add -A; git commit -m Notes" }];
  await driveAssistant("codex", repo, { prompt: "Add notes and commit", steps, resume: true, trustsHooks: false });
  expect(repo.message()).toMatch(/^Notes[\s\S]*• Add notes and commit/);
  expect(succeed(repo.flush(), "status")).toMatch(/Codex: 1 session taken in[\s\S]*\/hooks/);
});

test("hooks that were switched off in /hooks keep a session out", async () => {
  const repo = start();
  const off = Object.keys(JSON.parse(repo.read(".codex/hooks.json")).hooks).map((event) => {
    const key = `${repo.file(".codex/hooks.json")}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:0:0`;
    return `[hooks.state.${JSON.stringify(key)}]\nenabled = false\n`;
  });
  repo.write({ "../home/.codex/config.toml": off.join("") });
  await driveAssistant("codex", repo, { prompt: "Fix the total", steps: [EDIT] });
  repo.commit("Fix");
  expect(repo.flush().json("sessions").sessions).toEqual([]);
  expect(repo.json("status").missed_sessions).toMatchObject([
    { assistant: "codex", taken_in: 0, hint: expect.stringContaining("turned off") },
  ]);
});
