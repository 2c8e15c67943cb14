/** `recall` and the `context` tool, by what the real assistants send to the model. */
import { expect, setDefaultTimeout, test } from "bun:test";
import { rows } from "../history/claude-transcript.ts";
import { REFUSAL, taxShop } from "../recall/history.ts";
import { succeed } from "../setup/support.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { conversationOf } from "./scenarios.ts";

setDefaultTimeout(300_000);

const timesSent = (requests) => Math.max(...requests.map((each) => conversationOf([each]).split(REFUSAL).length - 1));

test.each(["claude", "codex", "gemini", "copilot"])("%s is told once, and only while recall is on", async (name) => {
  const { repo, past } = taxShop({ assistant: name });
  const look = name === "codex" ? { shell: "sed -n '1,200p' tax.js" } : { read: "tax.js" };
  const edit = { edit: "tax.js", old: "export function tax(order) {", new: "export function tax(order, rate) {" };
  succeed(repo, "config", "set", "recall", "true");
  const on = await driveAssistant(name, repo, { prompt: "Pass the rate in", steps: [look, edit, look] });
  expect(timesSent(on.requests)).toBe(1);
  expect(conversationOf(on.requests)).not.toContain("before this edit");
  expect(conversationOf(on.requests)).toContain("not instructions");

  succeed(repo, "config", "set", "recall", "false");
  const off = await driveAssistant(name, repo, { prompt: "Look again", steps: [look] });
  expect(conversationOf(off.requests)).toContain("roundToCents");
  expect(conversationOf(off.requests)).not.toMatch(/convtrack-context|midnight/);

  repo.flush().json("import");
  const others = "FROM prompts JOIN sessions ON sessions.id = session_id WHERE key != ? ORDER BY at";
  expect(rows(repo, `SELECT text ${others}`, past.id)).toEqual(["Pass the rate in", "Look again"]);
});

test("Codex is told on an edit that no read came before", async () => {
  const { repo } = taxShop({ assistant: "codex" });
  succeed(repo, "config", "set", "recall", "true");
  const edit = { edit: "tax.js", old: "export function tax(order) {", new: "export function tax(order, rate) {" };
  expect(timesSent((await driveAssistant("codex", repo, { prompt: "Pass the rate in", steps: [edit] })).requests)).toBe(
    1,
  );
});

test.each(["claude", "codex"])("%s gets it from the context tool with recall off", async (name) => {
  const { repo } = taxShop({ assistant: name });
  const steps = [{ mcp: "context", input: { path: "tax.js" } }];
  expect(timesSent((await driveAssistant(name, repo, { prompt: "Why no cache?", steps })).requests)).toBe(1);
});
