import { expect, test } from "bun:test";
import { typedText as claudeText } from "../../src/assistants/claude/prompt.ts";
import { cleanStoredPrompt } from "../../src/assistants/stored-prompt.ts";
import { typedText } from "../../src/assistants/typed-text.ts";

test.each([
  "<system_instruction>\nYou work in /home/robin/shop.\n</system_instruction>\n\nAdd tax",
  '<in-app-browser-context source="tab">\nhttp://shop.test\n</in-app-browser-context>\nAdd tax',
  "<ide_opened_file>a.ts</ide_opened_file> Add tax\n<system-reminder>a</system-reminder>\n<editorContext>b</editorContext>",
  "<user_info>Linux</user_info>\n<user_query>\nAdd tax\n</user_query>\n<ADDITIONAL_METADATA>9:00</ADDITIONAL_METADATA>",
  '<user_input mode="act">Add tax</user_input>',
  'Add <pasted_content id="7f">\ntax\n</pasted_content id="7f">',
  "<pasted_content>Add tax</pasted_content>",
])("the request is taken out of %j", (raw) => expect(typedText(raw)).toBe("Add tax"));

test.each([
  "<never_seen_before>\nThe build is over.\n</never_seen_before>",
  "<task-notification>\n<task-id>7",
  "[Terminal 4f2a notification: command completed with exit code 0.]\nTerminal output:\nok",
  "/exit",
  "/compact keep the tax rules",
  "<system-reminder>a</system-reminder>\n/clear",
])("%j is no prompt", (raw) => expect(typedText(raw)).toBeUndefined());

test.each([
  "<div>Total</div>",
  "<price-tag>5</price-tag>\nWhy is this blank?",
  "<user_story>As a buyer</user_story>\n<acceptance_criteria>Tax shows</acceptance_criteria>",
  "Strip <system-reminder>this</system-reminder>",
  "[lint] a.go:3: unused",
  "/review 7",
  "/status/health returns 500",
])("%j is kept whole", (raw) => expect(typedText(raw)).toBe(raw));

test("of a plan that Claude Code hands to a new session, the title and the person's remark are kept", () => {
  const handed = `Implement the following plan:\n\n# Plan: Add tax\n\n1. Edit a.ts\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /home/robin/a.jsonl`;
  expect(claudeText(handed)).toBe("Implement the following plan: Add tax");
  expect(claudeText(`${handed}\n\nUser feedback on this plan: Round down`)).toEndWith("Add tax\n\nRound down");
  expect(claudeText("Implement the following plan:\n\n1. Mine")).toEndWith("1. Mine");
  expect(claudeText("Operation stopped by hook: not now")).toBeUndefined();
  expect(claudeText("<command-name>/clear</command-name>\n<command-args></command-args>")).toBeUndefined();
});

test("a prompt that older rules stored is cleaned as a new one would be", () => {
  expect(cleanStoredPrompt("claude", "Operation stopped by hook: not now")).toBeUndefined();
  expect(cleanStoredPrompt("cursor", "<hook_context>a</hook_context>\nAdd tax")).toBe("Add tax");
  expect(cleanStoredPrompt("generic", "/exit")).toBe("/exit");
});
